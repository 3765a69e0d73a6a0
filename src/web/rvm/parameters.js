// A machine's parameters as a table: the bias, and a row for each relevance vector.
import { byId, make, makeTable, MOST_TABLE_COLUMNS } from "../page/dom.js";
import { cellText, significant } from "../page/format.js";

/** Inputs are listed beside each vector only while they leave its weight in sight. */
const MOST_INPUTS = 6;

/** @param {number | number[]} weight */
function weightCells(weight) {
  return [weight]
    .flat()
    .slice(0, MOST_TABLE_COLUMNS)
    .map((value) => significant(value));
}

/**
 * @param {import("./view.js").Scene} scene
 * @param {import("../service/types.js").MachineFit} result
 */
export function showWeights({ job, model, rows, ringed }, { relevance_vectors: vectors, alphas }) {
  const radial = model.kernel === "rbf";
  const columns = radial ? [...(job.inputs.length <= MOST_INPUTS ? job.inputs : []), job.target] : [];
  const classes = model.classes ?? [];
  const weightHeads =
    classes.length > 2 ? classes.slice(0, MOST_TABLE_COLUMNS).map((name) => `Weight for ${name}`) : ["Weight"];
  const heads = [radial ? "Vector" : "Column", ...columns.map((column) => column.label), ...weightHeads, "Precision α"];

  const body = vectors.map((index, place) => [
    radial ? `row ${index}` : job.inputs[index].label,
    ...columns.map((column) => cellText(rows[ringed[place]].cells[column.index])),
    ...weightCells(model.weights[place]),
    significant(alphas[place]),
  ]);
  const bias = ["bias", ...columns.map(() => ""), ...weightCells(model.bias), ""];
  const remark = classes.length === 2 ? `weights are log-odds of ${job.target.label} = ${classes[1]}` : "";
  byId("parameters-title").replaceChildren("Parameters ", make("span", { className: "hint" }, remark));
  byId("parameters").replaceChildren(makeTable(heads, [...body, bias]));
}
