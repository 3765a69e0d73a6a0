// One column of a mixture: its histogram, under the fitted density and each component's part of that.
import { curve, drawChart, FONT_FAMILY, pairs } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { rangeOf, steps, suitsLogAxis, withoutStrays } from "../charts/range.js";
import { numbersOf } from "../input/table.js";
import { cellText, counted } from "../page/format.js";
import { predict } from "../page/job.js";
import { histogram } from "./histogram.js";
import { isLogged, valueAt } from "./spread.js";

/** @import {Surface} from "../charts/chart.js" */
/** @import {Mixture, MixtureScores} from "../service/types.js" */

/** A spike may run off the top of the chart, rather than flatten the bars to less than 1 / this of its height. */
const MOST_HEADROOM = 2.5;

/**
 * Even steps, and more about each mean so that a narrow component is not stepped over. The density is not defined at a
 * point mass, nor where a logged column is not positive.
 * @param {number[]} even
 * @param {Mixture} model
 * @param {number} column
 */
function gridFor(even, model, column) {
  const near = model.means.flatMap((_, component) =>
    steps({ min: -4, max: 4 }, 33).map((reach) => valueAt(model, component, column, reach)),
  );
  return [...even, ...near.filter((x) => x > even[0] && x < even[even.length - 1])]
    .filter((x) => (x > 0 || !isLogged(model, column)) && !model.point_masses?.[column]?.includes(x))
    .sort((a, b) => a - b);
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
    if (peak === points[0] || peak === points.at(-1)) return; // it lies off the axis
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
  const cells = numbersOf(job.table.sample, job.inputs[column]).filter(Number.isFinite);
  const masses = fitted.point_masses?.[column] ?? [];
  const values = cells.filter((value) => !masses.includes(value));
  // On a logarithmic axis, the bars and the curves are densities of the logarithm, so that areas are still shares.
  const log = isLogged(fitted, column) && suitsLogAxis(values);
  const [toAxis, fromAxis] = log ? [Math.log, Math.exp] : [Number, Number];
  const inView = withoutStrays(values.map(toAxis));
  const bars = histogram(inView).map(({ x, y }) => ({ x: fromAxis(x), y: (y * inView.length) / cells.length }));
  const ends = bars.map((corner) => toAxis(corner.x));
  const even = steps(rangeOf(ends, 0.08), 300).map(fromAxis);
  const strays = values.length - inView.length;
  const apart = `${counted(cells.length - values.length, "row")} at exactly ${masses.map(cellText).join(" or ")}`;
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
    x: { title: label, log, min: even[0], max: even[even.length - 1] },
    y: { title: log ? "density of the logarithm" : "density", min: 0 },
    series: [total, ...components, bins],
    above: (surface) => paintNumbers(surface, parts),
  });

  return {
    title: `Histogram of ${label}, with the fitted density and its components`,
    caption:
      "Bars are the data. The plain line is the fitted density, and each coloured curve is a component’s part of it." +
      (strays > 0 ? ` Far off the axis: ${counted(strays, "row")}.` : "") +
      (masses.length > 0 ? ` Fitted apart, and not drawn: ${apart}.` : ""),
    async show(model) {
      const xs = gridFor(even, model, column);
      // The service integrates missing cells out, so leaving the other columns empty gives this one's own density.
      const data = xs.map((x) => job.inputs.map((_, place) => (place === column ? x : null)));
      /** @type {MixtureScores} */
      const scores = await predict(job, { model, data, include: "log_density,responsibilities" }, signal);
      const density = scores.log_density.map((value, at) => Math.exp(value) * (log ? xs[at] : 1));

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
