// The stretch of an axis, and even steps along it.

/** @import {Range} from "./chart.js" */

/** More values than this share, at either end, are a group of their own and not strays. */
const STRAY_SHARE = 0.01;
const FEWEST_FOR_STRAYS = 10;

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
 * The same for positive values, with margins that are even on a logarithmic axis.
 * @param {number[]} values
 * @returns {Range}
 */
export function logRangeOf(values) {
  const { min, max } = rangeOf(values.map(Math.log));
  return { min: Math.exp(min), max: Math.exp(max) };
}

/**
 * Whether the values are all positive and span a decade. A shorter logarithmic axis has too few round ticks, and
 * differs little from an even one.
 * @param {number[]} values
 */
export function suitsLogAxis(values) {
  const { min, max } = rangeOf(values, 0);
  return min > 0 && max > 10 * min;
}

/**
 * The values less any few that lie so far out that they would squeeze the rest into under half of an axis.
 * @param {number[]} values
 */
export function withoutStrays(values) {
  const sorted = Float64Array.from(values).sort();
  const few = Math.ceil(sorted.length * STRAY_SHARE);
  const [low, high] = [sorted[few], sorted[sorted.length - 1 - few]];
  if (sorted.length < FEWEST_FOR_STRAYS || low === high) return values;
  return values.filter((value) => value >= low - (high - low) && value <= high + (high - low));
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
