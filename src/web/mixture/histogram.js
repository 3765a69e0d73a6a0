// A column's values in bins, scaled as a density so that a fitted curve can lie over them.
import { quantile, rangeOf } from "../charts/range.js";

const FEWEST_BINS = 8;
const MOST_BINS = 80;

/**
 * The step to which the values were rounded, or something negligible if they were not.
 * @param {number[]} values
 */
function grainOf(values) {
  const distinct = Float64Array.from(new Set(values)).sort();
  const gaps = [...distinct.subarray(1)].map((value, index) => value - distinct[index]);
  return quantile(gaps, 0) ?? 0;
}

/**
 * The outline of the bars, from left to right.
 * @param {number[]} cells NaN is passed over.
 * @returns {{x: number, y: number}[]}
 */
export function histogram(cells) {
  const values = cells.filter(Number.isFinite);
  if (values.length === 0) return [];
  const { min, max } = rangeOf(values, 0);
  const wanted = (max - min) / Math.max(FEWEST_BINS, Math.min(1.5 * Math.sqrt(values.length), MOST_BINS));
  // Bins that held now one rounded value and now two would show peaks that are not there.
  const grain = Math.min(grainOf(values), (max - min) / FEWEST_BINS);
  const width = grain > wanted / 100 ? grain * Math.max(1, Math.round(wanted / grain)) : wanted;
  const left = min - grain / 2;

  const counts = Array(Math.floor((max - left) / width) + 1).fill(0);
  for (const value of values) counts[Math.floor((value - left) / width)]++;
  return counts.flatMap((count, bin) => {
    const [from, to, height] = [left + bin * width, left + (bin + 1) * width, count / values.length / width];
    return [
      { x: from, y: 0 },
      { x: from, y: height },
      { x: to, y: height },
      { x: to, y: 0 },
    ];
  });
}
