// A mixture's parameters as a table, with a row for each component.
import { byId, make, makeTable, MOST_TABLE_COLUMNS } from "../page/dom.js";
import { fixed, percent, significant, toPrecisionOf } from "../page/format.js";
import { keyed } from "../page/result.js";
import { correlation, deviation, isLogged } from "./spread.js";

/** @import {Mixture} from "../service/types.js" */

/**
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 */
function describeColumn(model, component, column) {
  const [levels, shares] = [model.levels?.[column], model.probabilities?.[column]?.[component] ?? []];
  /** @type {(main: string, rest: string) => Node} */
  const cell = (main, rest) => make("span", {}, main, make("small", {}, ` ${rest}`));
  if (levels) {
    const most = Math.max(...shares);
    return cell(String(levels[shares.indexOf(most)]), `(${percent(most)})`);
  }
  const [mean, spread] = [model.means[component][column], deviation(model, component, column)];
  const masses = (model.point_masses?.[column] ?? []).map((value, at) => `; ${percent(shares[at])} at ${value}`);
  if (!isLogged(model, column))
    return cell(toPrecisionOf(mean, spread), `± ${toPrecisionOf(spread, spread)}${masses.join("")}`);
  return cell(toPrecisionOf(mean, mean * spread), `×/÷ ${toPrecisionOf(Math.exp(spread), spread)}${masses.join("")}`);
}

/**
 * How to read the cells.
 * @param {Mixture} model
 */
function keyFor({ degrees_of_freedom: freedom, transforms, levels }) {
  return [
    freedom ? `centre ± scale of Student’s t with ν = ${significant(freedom, 2)}` : "mean ± standard deviation",
    ...(transforms ? ["×/÷ a factor in a logged column"] : []),
    ...(levels?.some(Boolean) ? ["a category’s likeliest level"] : []),
  ].join("; ");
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
    ...listed.map((_, column) => describeColumn(model, component, column)),
    ...(paired ? [fixed(correlation(model, component, drawn[0], drawn[1]), 2)] : []),
  ]);
  const some = listed.length < labels.length ? `, in the first ${listed.length} columns` : "";
  const remark = make("span", { className: "hint" }, keyFor(model) + some);
  byId("parameters-title").replaceChildren(`Parameters${when} `, remark);
  byId("parameters").replaceChildren(makeTable(heads, rows));
}
