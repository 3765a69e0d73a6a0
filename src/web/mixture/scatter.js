// Two columns of a mixture: rows coloured by their blend of responsibilities, under each component's ellipses.
import { drawChart, FONT_FAMILY } from "../charts/chart.js";
import { blend, css, groupPaint, palette } from "../charts/colours.js";
import { hoverSeries, paintPoints, rowLines } from "../charts/points.js";
import { logRangeOf, rangeOf, steps, suitsLogAxis } from "../charts/range.js";
import { numbersOf } from "../input/table.js";
import { counted, fixed } from "../page/format.js";
import { inputsOf, predict } from "../page/job.js";
import { correlation, ellipseRadius, isLogged, valueAt } from "./spread.js";

/** @import {Surface} from "../charts/chart.js" */
/** @import {Mixture, MixtureScores} from "../service/types.js" */

const ANGLES = steps({ min: 0, max: 2 * Math.PI }, 97);
/** More points than this would bury the ellipses, which then go on top. */
const CROWD = 1000;

/**
 * The outline at `reach` standard deviations is (σx cos t, σy cos(t − φ)) times that, where cos φ is the correlation.
 * @param {Surface} surface
 * @param {Mixture} model
 * @param {number} component
 * @param {number[]} columns
 * @param {number} reach
 */
function traceEllipse({ context, x, y }, model, component, [across, up], reach) {
  const radius = ellipseRadius(model, reach);
  const phase = Math.acos(correlation(model, component, across, up));
  context.beginPath();
  for (const angle of ANGLES) {
    context.lineTo(
      x(valueAt(model, component, across, radius * Math.cos(angle))),
      y(valueAt(model, component, up, radius * Math.cos(angle - phase))),
    );
  }
}

/**
 * @param {Surface} surface
 * @param {Mixture} model
 * @param {number[]} columns
 */
function paintEllipses(surface, model, columns) {
  const { context } = surface;
  model.means.forEach((_, component) => {
    for (const reach of [2, 1]) {
      traceEllipse(surface, model, component, columns, reach);
      // An edge in the card's colour keeps the line clear of crowded points in its own.
      Object.assign(context, {
        fillStyle: groupPaint(component, 0.06),
        strokeStyle: palette.card,
        lineWidth: 5 - reach,
      });
      context.fill();
      context.stroke();
      Object.assign(context, { strokeStyle: groupPaint(component), lineWidth: reach === 1 ? 2 : 1.25 });
      context.stroke();
    }
  });
}

/**
 * Numbers each component at its mean.
 * @param {Surface} surface
 * @param {Mixture} model
 * @param {number[]} columns
 */
function paintMeans({ context, x, y }, model, columns) {
  Object.assign(context, {
    font: `600 11px ${FONT_FAMILY}`,
    textAlign: "center",
    textBaseline: "middle",
    lineWidth: 2,
  });
  model.means.forEach((mean, component) => {
    const [left, top] = [x(mean[columns[0]]), y(mean[columns[1]])];
    Object.assign(context, { fillStyle: palette.card, strokeStyle: groupPaint(component) });
    context.beginPath();
    context.arc(left, top, 9, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
    context.fillStyle = palette.ink;
    context.fillText(String(component), left, top + 0.5);
  });
}

/**
 * Wide enough for the rows, and for the outer ellipses.
 * @param {number[]} values
 * @param {Mixture} model
 * @param {number} column
 */
function axisFor(values, model, column) {
  const radius = ellipseRadius(model, 2);
  const ends = model.means.flatMap((_, component) =>
    [-radius, radius].map((reach) => valueAt(model, component, column, reach)),
  );
  const log = isLogged(model, column) && suitsLogAxis(values);
  return { log, ...(log ? logRangeOf : rangeOf)([...values, ...ends]) };
}

/**
 * @param {Mixture} model
 * @param {number[]} columns
 */
function ellipseWords(model, columns) {
  const reach = model.degrees_of_freedom
    ? "The tails are heavy; the ellipses hold 39% and 86% of each component."
    : "Ellipses are at one and two standard deviations.";
  const logged = columns.some((column) => isLogged(model, column)) ? " A logged column’s are of its logarithm." : "";
  const masses = columns.some((column) => model.point_masses?.[column]);
  return reach + logged + (masses ? " They leave out the values that many rows share exactly." : "");
}

/**
 * @param {import("../page/job.js").Job} job
 * @param {Mixture} fitted Sets the axes, which then stay still.
 * @param {number[]} columns Two places among the model's columns.
 * @param {AbortSignal} signal
 * @returns {import("./view.js").Picture}
 */
export function scatterPicture(job, fitted, columns, signal) {
  const rows = job.table.sample;
  const data = JSON.stringify(inputsOf(job, rows));
  const [across, up] = columns.map((column) => job.inputs[column]);
  const [xs, ys] = [numbersOf(rows, across), numbersOf(rows, up)];
  const absent = xs.filter((value, index) => Number.isNaN(value + ys[index])).length;
  /** @type {{model: Mixture, shares: number[][]} | undefined} */
  let frame;

  /** @param {number[]} shares */
  function likeliest(shares) {
    const most = Math.max(...shares);
    return `Component ${shares.indexOf(most)}: ${fixed(100 * most, 1)}%`;
  }

  const chart = drawChart("picture", {
    x: { title: across.label, ...axisFor(xs, fitted, columns[0]) },
    y: { title: up.label, ...axisFor(ys, fitted, columns[1]) },
    series: [hoverSeries(xs, ys)],
    tooltip: (_, index) => [...rowLines(rows[index], [across, up]), frame ? likeliest(frame.shares[index]) : ""],
    beneath(surface) {
      if (!frame) return;
      const { model, shares } = frame;
      const crowded = rows.length > CROWD;
      if (!crowded) paintEllipses(surface, model, columns);
      paintPoints(surface, xs, ys, (index) => css(blend(shares[index]), 0.8));
      if (crowded) paintEllipses(surface, model, columns);
      paintMeans(surface, model, columns);
    },
  });

  return {
    title: `${up.label} against ${across.label}, with each component’s ellipses`,
    caption:
      `A point’s colour blends its responsibilities. ${ellipseWords(fitted, columns)}` +
      (absent > 0 ? ` Not drawn, for lack of one of these two cells: ${counted(absent, "row")}.` : ""),
    async show(model) {
      /** @type {MixtureScores} */
      const scores = await predict(job, { model, data, include: "responsibilities", decimals: 3 }, signal);
      frame = { model, shares: scores.responsibilities };
      chart.draw();
    },
  };
}
