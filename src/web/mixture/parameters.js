// A mixture's parameters as a table, with a row for each component.
import { byId, make, makeTable, MOST_TABLE_COLUMNS } from "../page/dom.js";
import { fixed, significant, toPrecisionOf } from "../page/format.js";
import { keyed } from "../page/result.js";
import { correlation, deviation } from "./spread.js";

/** @import {Mixture} from "../service/types.js" */

/**
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 */
function meanAndDeviation(model, component, column) {
  const spread = deviation(model, component, column);
  const mean = toPrecisionOf(model.means[component][column], spread);
  return make("span", {}, mean, make("small", {}, ` ± ${toPrecisionOf(spread, spread)}`));
}

/**
 * @param {Mixture} model
 * @param {string[]} labels Of its columns.
 * @param {number[]} drawn The places of the columns in the picture.
 * @param {string} when Words for an iteration that is not the last.
 */
export function showParameters(model, labels, drawn, when) {
  const listed = labels.slice(0, MOST_TABLE_COLUMNS);
  const paired = drawn.length === 2;
  const heads = ["Component", "Weight", ...listed, ...(paired ? ["Correlation (X, Y)"] : [])];
  const rows = model.weights.map((weight, component) => [
    keyed(String(component), component),
    weight < 0.001 ? significant(weight, 2) : fixed(weight, 3),
    ...listed.map((_, column) => meanAndDeviation(model, component, column)),
    ...(paired ? [fixed(correlation(model, component, drawn[0], drawn[1]), 2)] : []),
  ]);
  const some = listed.length < labels.length ? `, in the first ${listed.length} columns` : "";
  const remark = make("span", { className: "hint" }, `mean ± standard deviation${some}`);
  byId("parameters-title").replaceChildren(`Parameters${when} `, remark);
  byId("parameters").replaceChildren(makeTable(heads, rows));
}
