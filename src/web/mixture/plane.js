// The two columns in which a mixture's components overlap least.
import { centre, continuousColumns, correlation, deviation } from "./spread.js";

/** @import {Mixture} from "../service/types.js" */

/**
 * The sum over pairs of components of √(w₁ w₂) exp(−D² / 8), with D the Mahalanobis distance between the two under
 * their mean covariance. For equal covariances that is Bhattacharyya's bound on the share of rows that are confused.
 * Fisher's criterion would favour columns that set one component far off, and leave the others in a heap.
 * @param {Mixture} model
 * @param {number} first
 * @param {number} [second] Without it, the overlap is in the first column alone.
 */
function overlap(model, first, second) {
  const shapes = model.weights.map((weight, component) => {
    const across = deviation(model, component, first);
    const alone = { weight, x: centre(model, component, first), xx: across ** 2, y: 0, yy: 1, xy: 0 };
    if (second === undefined) return alone;
    const up = deviation(model, component, second);
    const xy = across * up * correlation(model, component, first, second);
    return { ...alone, y: centre(model, component, second), yy: up ** 2, xy };
  });
  let sum = 0;
  shapes.forEach((a, place) => {
    for (const b of shapes.slice(0, place)) {
      const [x, y, xx, yy, xy] = [a.x - b.x, a.y - b.y, (a.xx + b.xx) / 2, (a.yy + b.yy) / 2, (a.xy + b.xy) / 2];
      const squared = (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy);
      sum += Math.sqrt(a.weight * b.weight) * Math.exp(-squared / 8);
    }
  });
  // A constant or a repeated column gives no figure.
  return Number.isNaN(sum) ? Infinity : sum;
}

/**
 * The best column alone, and its best partner, in the table's order.
 * @param {Mixture} model
 * @returns {{x: number, y: number}} Places among the continuous columns.
 */
export function clearestAxes(model) {
  const columns = continuousColumns(model);
  if (columns.length <= 2) return { x: 0, y: 1 };
  const least = (/** @type {number[]} */ values) =>
    values.reduce((best, value, place) => (value < values[best] ? place : best), 0);
  const first = least(columns.map((column) => overlap(model, column)));
  const second = least(columns.map((column, at) => (at === first ? Infinity : overlap(model, columns[first], column))));
  return first === second ? { x: 0, y: 1 } : { x: Math.min(first, second), y: Math.max(first, second) };
}
