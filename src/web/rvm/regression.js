// Pictures of a regression: its curve and band for one input, and predicted against actual for more.
import { curve, drawChart, pairs } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { hoverSeries, paintPoints, paintRings, rowLines } from "../charts/points.js";
import { rangeOf, steps } from "../charts/range.js";
import { numbersOf } from "../input/table.js";
import { shortened, toPrecisionOf } from "../page/format.js";
import { inputsOf, predict } from "../page/job.js";
import { keyed } from "../page/result.js";

/** @import {Regression} from "../service/types.js" */
/** @import {Description, Scene} from "./view.js" */

const GRID_POINTS = 400;

/**
 * @param {Scene} scene
 * @returns {Promise<Description>}
 */
export async function drawCurve({ job, model, rows, ringed, signal }) {
  const {
    inputs: [input],
    target,
  } = job;
  const [xs, ys] = [numbersOf(rows, input), numbersOf(rows, target)];
  const range = rangeOf(xs);
  const grid = steps(range, GRID_POINTS);
  /** @type {Regression} */
  const { mean, lower, upper } = await predict(job, { model, data: grid }, signal);

  // Far from the data the band may be vast. It gets up to half of the data's height on each side, and then runs off.
  const [band, limit] = [rangeOf([...ys, ...lower, ...upper], 0.03), rangeOf(ys, 0.5)];
  const height = { min: Math.max(band.min, limit.min), max: Math.min(band.max, limit.max) };
  const edge = () => groupPaint(0, 0.45);
  drawChart("picture", {
    x: { title: input.label, ...range },
    y: { title: target.label, ...height },
    series: [
      hoverSeries(xs, ys),
      curve(pairs(grid, mean), () => groupPaint(0), { borderWidth: 2.5 }),
      curve(pairs(grid, lower), edge, { borderWidth: 1, fill: "+1", backgroundColor: () => groupPaint(0, 0.16) }),
      curve(pairs(grid, upper), edge, { borderWidth: 1 }),
    ],
    tooltip: (series, index) => (series === 0 ? rowLines(rows[index], [input, target]) : []),
    beneath: (surface) => paintPoints(surface, xs, ys, () => groupPaint(1, 0.9)),
    above: (surface) => paintRings(surface, xs, ys, ringed),
  });
  return {
    title: `${target.label} against ${input.label}, with the predictive mean and its band`,
    caption: "The band should hold 95% of new rows, noise included.",
    legend: [keyed("data", 1), keyed("predictive mean", 0, "━")],
  };
}

/**
 * @param {Scene} scene
 * @returns {Promise<Description>}
 */
export async function drawAgainstActual({ job, model, rows, ringed, signal }) {
  const { target } = job;
  const actual = numbersOf(rows, target);
  /** @type {Regression} */
  const { mean, sd } = await predict(job, { model, data: inputsOf(job, rows) }, signal);
  const range = rangeOf([...actual, ...mean]);
  const ends = [range.min, range.max];
  const prediction = (/** @type {number} */ at) =>
    `Predicted: ${toPrecisionOf(mean[at], sd[at])} ± ${toPrecisionOf(sd[at], sd[at])}`;

  drawChart("picture", {
    x: { title: `actual ${target.label}`, ...range },
    y: { title: `predicted ${target.label}`, ...range },
    series: [
      hoverSeries(actual, mean),
      curve(pairs(ends, ends), () => palette.soft, { borderWidth: 1, borderDash: [5, 4] }),
    ],
    tooltip: (series, index) => (series === 0 ? [...rowLines(rows[index], [target]), prediction(index)] : []),
    beneath: (surface) => paintPoints(surface, actual, mean, () => groupPaint(0, 0.75)),
    above: (surface) => paintRings(surface, actual, mean, ringed),
  });
  return {
    title: `Predicted against actual ${shortened(target.label)}`,
    caption:
      "Points on the dashed line are predicted exactly. These rows were fitted, so new ones may lie further off.",
    legend: [keyed("data", 0)],
  };
}
