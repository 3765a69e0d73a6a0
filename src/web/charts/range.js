// The stretch of an axis, and even steps along it.

/** @import {Range} from "./chart.js" */

/**
 * From the least value to the greatest, with a margin. NaN is passed over.
 * @param {number[]} values
 * @param {number} [margin] As a share of the width.
 * @returns {Range}
 */
export function rangeOf(values, margin = 0.06) {
  const known = values.filter(Number.isFinite);
  if (known.length === 0) return { min: 0, max: 1 };
  const min = known.reduce((a, b) => Math.min(a, b));
  const max = known.reduce((a, b) => Math.max(a, b));
  const extra = max > min ? (max - min) * margin : Math.abs(max) / 10 || 1;
  return { min: min - extra, max: max + extra };
}

/**
 * @param {Range} range
 * @param {number} count With both ends.
 */
export function steps({ min, max }, count) {
  return Array.from({ length: count }, (_, step) => min + ((max - min) * step) / (count - 1));
}

/**
 * @param {number[]} values
 * @param {number} share Of the values that lie below the result.
 */
export function quantile(values, share) {
  const sorted = Float64Array.from(values.filter(Number.isFinite)).sort();
  return sorted[Math.floor(share * (sorted.length - 1))];
}
