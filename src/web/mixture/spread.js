// Reading a component's spread from a model, which holds either whole matrices or only their diagonals.

/** @import {Mixture} from "../service/types.js" */

/**
 * A component's standard deviation along a column.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 */
export function deviation({ covariances, variances }, component, column) {
  return Math.sqrt(covariances?.[component][column][column] ?? variances?.[component][column] ?? 0);
}

/**
 * A component's correlation between two different columns.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} first
 * @param {number} second
 */
export function correlation(model, component, first, second) {
  const covariance = model.covariances?.[component][first][second] ?? 0;
  const ratio = covariance / deviation(model, component, first) / deviation(model, component, second);
  return Math.max(-1, Math.min(1, ratio || 0));
}
