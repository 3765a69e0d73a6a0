// One column of a mixture: its histogram, under the fitted density and each component's part of that.
import { curve, drawChart, FONT_FAMILY, pairs } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { rangeOf, steps } from "../charts/range.js";
import { numbersOf } from "../input/table.js";
import { predict } from "../page/job.js";
import { histogram } from "./histogram.js";
import { deviation } from "./spread.js";

/** @import {Range, Surface} from "../charts/chart.js" */
/** @import {Mixture, MixtureScores} from "../service/types.js" */

/** A spike may run off the top of the chart, rather than flatten the bars to less than 1 / this of its height. */
const MOST_HEADROOM = 2.5;

/**
 * Even steps, and more about each mean so that a narrow component is not stepped over.
 * @param {Range} range
 * @param {Mixture} model
 * @param {number} column
 */
function gridFor(range, model, column) {
  const near = model.means.flatMap((mean, component) =>
    steps({ min: -4, max: 4 }, 33).map((reach) => mean[column] + reach * deviation(model, component, column)),
  );
  return [...steps(range, 300), ...near.filter((x) => x > range.min && x < range.max)].sort((a, b) => a - b);
}

/**
 * Numbers each curve at its peak.
 * @param {Surface} surface
 * @param {{x: number, y: number}[][]} curves
 */
function paintNumbers({ context, x, y }, curves) {
  Object.assign(context, { font: `600 12px ${FONT_FAMILY}`, textAlign: "center", fillStyle: palette.ink });
  curves.forEach((points, component) => {
    const peak = points.reduce((a, b) => (b.y > a.y ? b : a));
    context.fillText(String(component), x(peak.x), (y(0) + Math.max(y(peak.y), 0)) / 2 + 4);
  });
}

/**
 * @param {import("../page/job.js").Job} job
 * @param {Mixture} fitted
 * @param {number} column Its place among the model's columns.
 * @param {AbortSignal} signal
 * @returns {import("./view.js").Picture}
 */
export function densityPicture(job, fitted, column, signal) {
  const { label } = job.inputs[column];
  const bars = histogram(numbersOf(job.table.sample, job.inputs[column]));
  const range = rangeOf([...bars.map((corner) => corner.x), ...fitted.means.map((mean) => mean[column])], 0.08);
  const tallest = Math.max(...bars.map((corner) => corner.y));
  /** @type {{x: number, y: number}[][]} */
  let parts = [];
  /** Set by the first model shown, so that the axes stay still. @type {number | undefined} */
  let top;

  const total = curve([], () => palette.ink, { borderWidth: 1.5 });
  const components = fitted.means.map((_, component) =>
    curve([], () => groupPaint(component), { fill: "origin", backgroundColor: () => groupPaint(component, 0.22) }),
  );
  const bins = curve(bars, () => palette.edge, { fill: "origin", backgroundColor: () => palette.line, borderWidth: 1 });
  const chart = drawChart("picture", {
    x: { title: label, ...range },
    y: { title: "density", min: 0 },
    series: [total, ...components, bins],
    above: (surface) => paintNumbers(surface, parts),
  });

  return {
    title: `Histogram of ${label}, with the fitted density and its components`,
    caption:
      "Bars are the data. The plain line is the fitted density, and each coloured curve is a component’s part of it.",
    async show(model) {
      const xs = gridFor(range, model, column);
      // The service integrates missing cells out, so leaving the other columns empty gives this one's own density.
      const data = xs.map((x) => job.inputs.map((_, place) => (place === column ? x : null)));
      /** @type {MixtureScores} */
      const scores = await predict(job, { model, data, include: "log_density,responsibilities" }, signal);
      const density = scores.log_density.map(Math.exp);

      total.data = pairs(xs, density);
      parts = components.map((_, component) =>
        pairs(
          xs,
          density.map((y, at) => y * scores.responsibilities[at][component]),
        ),
      );
      components.forEach((series, component) => (series.data = parts[component]));
      top ??= 1.08 * Math.max(tallest, Math.min(Math.max(...density), MOST_HEADROOM * tallest));
      Object.assign(chart.options.scales?.y ?? {}, { max: top });
      chart.update();
    },
  };
}
