// The log-likelihood over a fit's iterations.
import { byId } from "../page/dom.js";
import { fixed } from "../page/format.js";
import { curve, drawChart } from "./chart.js";
import { groupPaint, palette } from "./colours.js";
import { rangeOf } from "./range.js";

/** A longer history is thinned, since the chart is only a few hundred pixels wide. */
const MOST_POINTS = 1000;
/** The axis spans at least this to each side, so that rounding error is not drawn as a climb. */
const LEAST_GAIN = 0.05;

/**
 * @param {string} name Of the quantity.
 * @param {number[]} history
 * @param {(iteration: number) => void} [onPick]
 * @returns {(iteration: number) => void} Moves the mark, which starts at the end.
 */
export function drawHistory(name, history, onPick) {
  const last = history.length - 1;
  const stride = Math.ceil(history.length / MOST_POINTS);
  const points = history.map((y, x) => ({ x, y })).filter(({ x }) => x % stride === 0 || x === last);
  const mark = [{ x: last, y: history[last] }];
  byId("history-title").textContent = `${name} by iteration`;
  byId("history").ariaLabel = `${name}, from ${fixed(history[0], 2)} to ${fixed(history[last], 2)}`;

  const pointAt = (/** @type {number} */ series, /** @type {number} */ index) => (series === 0 ? mark : points)[index];
  const chart = drawChart("history", {
    x: { min: 0, max: Math.max(last, 1), whole: true },
    y: rangeOf([...history, history[last] - LEAST_GAIN, history[last] + LEAST_GAIN]),
    series: [
      { data: mark, pointRadius: 4.5, backgroundColor: () => palette.ink, borderWidth: 0, clip: 8 },
      curve(points, () => groupPaint(0)),
    ],
    tooltip: (...at) => [`Iteration ${pointAt(...at).x}: ${fixed(pointAt(...at).y, 2)}`],
    onPick: onPick && ((...at) => onPick(pointAt(...at).x)),
  });
  return (iteration) => {
    mark[0] = { x: iteration, y: history[iteration] };
    chart.update();
  };
}
