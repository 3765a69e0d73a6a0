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
 * A linear model's weight may be for a column's logarithm, one of its levels, or its being missing.
 * @param {string} label
 * @param {import("../service/types.js").Machine} model
 * @param {number} column
 * @param {number} place
 */
function termLabel(label, model, column, place) {
  const level = model.vector_levels?.[place] ?? 0;
  const levels = model.levels?.[column];
  if (level < 0) return `${label} is missing`;
  if (levels) return `${label} = ${levels[level]}`;
  return model.log_floors?.[column] ? `log ${label}` : label;
}

/**
 * @param {import("./view.js").Scene} scene
 * @param {import("../service/types.js").MachineFit} result
 */
export function showWeights({ job, model, rows, ringed }, { relevance_vectors: vectors, alphas }) {
  const onRows = model.kernel !== "linear";
  const columns = onRows ? [...(job.inputs.length <= MOST_INPUTS ? job.inputs : []), job.target] : [];
  const classes = model.classes ?? [];
  const weightHeads =
    classes.length > 2 ? classes.slice(0, MOST_TABLE_COLUMNS).map((name) => `Weight for ${name}`) : ["Weight"];
  const heads = [onRows ? "Vector" : "Column", ...columns.map((column) => column.label), ...weightHeads, "Precision α"];

  const body = vectors.map((index, place) => [
    onRows ? `row ${index}` : termLabel(job.inputs[index].label, model, index, place),
    ...columns.map((column) => cellText(rows[ringed[place]].cells[column.index])),
    ...weightCells(model.weights[place]),
    significant(alphas[place]),
  ]);
  const bias = ["bias", ...columns.map(() => ""), ...weightCells(model.bias), ""];
  const logs = model.target_transform === "log" ? `weights are of log ${job.target.label}` : "";
  const remark = classes.length === 2 ? `weights are log-odds of ${job.target.label} = ${classes[1]}` : logs;
  byId("parameters-title").replaceChildren("Parameters ", make("span", { className: "hint" }, remark));
  byId("parameters").replaceChildren(makeTable(heads, [...body, bias]));
}
