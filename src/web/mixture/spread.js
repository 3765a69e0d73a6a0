// Reading a component's centre and spread from a model. Both are on the scale that was fitted, which for a logged
// column is its logarithm.

/** @import {Mixture} from "../service/types.js" */

/**
 * @param {Mixture} model
 * @param {number} column
 */
export function isLogged(model, column) {
  return model.transforms?.[column] === "log";
}

/**
 * The places of the columns that are quantities. The others are categories, and have no centre or spread.
 * @param {Mixture} model
 */
export function continuousColumns({ means, levels }) {
  return [...means[0].keys()].filter((column) => !levels?.[column]);
}

/**
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 */
export function centre(model, component, column) {
  const mean = model.means[component][column];
  return isLogged(model, column) ? Math.log(mean) : mean;
}

/**
 * A component's standard deviation along a column, or its scale if the tails are heavy.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 */
export function deviation({ covariances, variances }, component, column) {
  return Math.sqrt(covariances?.[component][column][column] ?? variances?.[component][column] ?? 0);
}

/**
 * The value, in the data's own units, that lies a number of deviations above a component's centre.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} column
 * @param {number} deviations
 */
export function valueAt(model, component, column, deviations) {
  const value = centre(model, component, column) + deviations * deviation(model, component, column);
  return isLogged(model, column) ? Math.exp(value) : value;
}

/**
 * The radius, in deviations, of the ellipse that holds as much of a component as a Gaussian's does at `reach`.
 * Outside a radius r lies exp(−r² / 2) of a Gaussian in two columns, and (1 + r² / ν)^(−ν / 2) of Student's t.
 * @param {Mixture} model
 * @param {number} reach
 */
export function ellipseRadius({ degrees_of_freedom: freedom }, reach) {
  return freedom ? Math.sqrt(freedom * Math.expm1(reach ** 2 / freedom)) : reach;
}

/**
 * The covariance of two different columns. A wide model holds a covariance C along a few axes V of the standardised
 * columns, and a variance σ² across them, so that between columns it is Vᵀ (C − σ² I) V.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} first
 * @param {number} second
 */
function covariance(model, component, first, second) {
  const { axes, scales, axis_covariances: along, residual_variance: residual = 0 } = model;
  if (!axes || !scales || !along) return model.covariances?.[component][first][second] ?? 0;
  const [i, j] = [first, second].map((column) => (model.levels ? continuousColumns(model).indexOf(column) : column));
  const terms = along[component].flatMap((row, a) =>
    row.map((value, b) => axes[a][i] * (a === b ? value - residual : value) * axes[b][j]),
  );
  return scales[i] * scales[j] * terms.reduce((sum, term) => sum + term);
}

/**
 * A component's correlation between two different columns.
 * @param {Mixture} model
 * @param {number} component
 * @param {number} first
 * @param {number} second
 */
export function correlation(model, component, first, second) {
  const deviations = deviation(model, component, first) * deviation(model, component, second);
  return Math.max(-1, Math.min(1, covariance(model, component, first, second) / deviations || 0));
}
