// Pictures of a classifier: each class's probability along one input, or their field over two.
import { curve, drawChart, pairs } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { hoverSeries, paintPoints, paintRings, rowLines, SHAPES } from "../charts/points.js";
import { quantile, rangeOf, steps } from "../charts/range.js";
import { numbersOf } from "../input/table.js";
import { shortened } from "../page/format.js";
import { inputsOf, predict } from "../page/job.js";
import { keyed } from "../page/result.js";
import { paintField } from "./field.js";

/** @import {Surface} from "../charts/chart.js" */
/** @import {Classification} from "../service/types.js" */
/** @import {Description, Scene} from "./view.js" */

const CURVE_POINTS = 400;
/** The side of the field's grid, which shrinks to keep the numbers sent and received within `FIELD_NUMBERS`. */
const FIELD_SIDE = { most: 100, least: 12 };
const FIELD_NUMBERS = 200_000;

/**
 * Each row's place among the model's classes, or −1.
 * @param {Scene} scene
 */
function classesOf({ job, model, rows }) {
  const places = new Map(model.classes?.map((value, place) => [String(value), place]));
  return rows.map(({ cells }) => places.get(String(cells[job.target.index])) ?? -1);
}

/** @param {Scene} scene */
function legendOf({ model }) {
  return (model.classes ?? []).map((value, place) =>
    keyed(shortened(String(value)), place, SHAPES[place % SHAPES.length].sign),
  );
}

/**
 * @param {Scene} scene
 * @param {number[]} xs
 * @param {number[]} ys
 * @returns {(surface: Surface) => void}
 */
function rowPainter(scene, xs, ys) {
  const classes = classesOf(scene);
  const colourOf = (/** @type {number} */ index) =>
    classes[index] < 0 ? palette.soft : groupPaint(classes[index], 0.9);
  return (surface) => {
    paintPoints(surface, xs, ys, colourOf, (index) => Math.max(classes[index], 0));
    paintRings(surface, xs, ys, scene.ringed);
  };
}

/**
 * A row of inputs at their medians. A text input has none, and is left missing.
 * @param {Scene} scene
 */
function middleRow({ job }) {
  return job.inputs.map((column) => quantile(numbersOf(job.table.sample, column), 0.5) ?? null);
}

/**
 * @param {Scene} scene
 * @param {number} column A place among the inputs.
 * @returns {Promise<Description>}
 */
export async function drawClassCurves(scene, column) {
  const { job, model, rows, signal } = scene;
  const [input, target] = [job.inputs[column], job.target];
  const xs = numbersOf(rows, input);
  const range = rangeOf(xs);
  const grid = steps(range, CURVE_POINTS);
  const middle = middleRow(scene);
  const gridRows = grid.map((x) => Object.assign([...middle], { [column]: x }));
  /** @type {Classification[]} */
  const [onGrid, atRows] = await Promise.all(
    [gridRows, inputsOf(job, rows)].map((data) => predict(job, { model, data, decimals: 4 }, signal)),
  );
  const ys = classesOf(scene).map((place, index) => atRows.probabilities[index][place] ?? NaN);
  const curves = onGrid.probabilities[0].map((_, place) =>
    curve(
      pairs(
        grid,
        onGrid.probabilities.map((shares) => shares[place]),
      ),
      () => groupPaint(place, 0.6),
    ),
  );

  drawChart("picture", {
    x: { title: input.label, ...range },
    y: { title: "probability", min: -0.05, max: 1.05 },
    series: [hoverSeries(xs, ys), ...curves],
    tooltip: (series, index) => (series === 0 ? rowLines(rows[index], [input, target]) : []),
    above: rowPainter(scene, xs, ys),
  });
  return {
    title: `The probability of each class of ${target.label} along ${input.label}`,
    caption:
      "Each curve is a class’s probability. A row is as high as that of its true class, so low ones are surprises." +
      (job.inputs.length > 1 ? " The curves are for a row whose text inputs are missing." : ""),
    legend: legendOf(scene),
  };
}

/**
 * @param {Scene} scene
 * @param {number[]} columns Two places among the inputs.
 * @returns {Promise<Description>}
 */
export async function drawClassField(scene, columns) {
  const { job, model, rows, signal } = scene;
  const [across, up] = columns.map((column) => job.inputs[column]);
  const [xs, ys] = [numbersOf(rows, across), numbersOf(rows, up)];
  const ranges = [rangeOf(xs), rangeOf(ys)];
  const affordable = Math.floor(Math.sqrt(FIELD_NUMBERS / (job.inputs.length + (model.classes?.length ?? 0))));
  const side = Math.max(FIELD_SIDE.least, Math.min(affordable, FIELD_SIDE.most));
  const grid = { xs: steps(ranges[0], side), ys: steps(ranges[1], side) };
  const medians = middleRow(scene);
  const data = grid.ys.flatMap((y) =>
    grid.xs.map((x) => Object.assign([...medians], { [columns[0]]: x, [columns[1]]: y })),
  );
  /** @type {Classification} */
  const predicted = await predict(job, { model, data, decimals: 4 }, signal);

  const paintRows = rowPainter(scene, xs, ys);
  drawChart("picture", {
    x: { title: across.label, ...ranges[0] },
    y: { title: up.label, ...ranges[1] },
    series: [hoverSeries(xs, ys)],
    tooltip: (_, index) => rowLines(rows[index], [across, up, job.target]),
    beneath(surface) {
      paintField(surface, { ...grid, ...predicted });
      paintRows(surface);
    },
  });
  const slice =
    " The field is a slice, with the other inputs at their medians and any text missing," +
    " so a point may lie over another class’s colour.";
  return {
    title: `The probability of each class of ${job.target.label}, over ${across.label} and ${up.label}`,
    caption:
      "Marks show the true classes. Deeper colour is higher probability, and the line is the decision boundary." +
      (job.inputs.length > 2 ? slice : ""),
    legend: legendOf(scene),
  };
}
