// The table's rows as marks. They are painted directly, since Chart.js is slow to give thousands a colour each.
import { cellText, shortened } from "../page/format.js";
import { pairs } from "./chart.js";
import { palette } from "./colours.js";

/** @import {Series, Surface} from "./chart.js" */
/** @import {Column, Row} from "../input/table.js" */

/** Shapes tell classes apart without colour. Each has its sign for the legend, and its corners on a circle. */
export const SHAPES = [
  { sign: "●", corners: 0, turn: 0, size: 1 },
  { sign: "▲", corners: 3, turn: 0, size: 1.35 },
  { sign: "■", corners: 4, turn: 0.5, size: 1.25 },
  { sign: "◆", corners: 4, turn: 0, size: 1.25 },
  { sign: "▼", corners: 3, turn: 0.5, size: 1.35 },
];

/**
 * Marks shrink as they crowd.
 * @param {number} count
 * @param {CanvasRenderingContext2D} context
 */
function radiusFor(count, { canvas }) {
  return Math.max(1.5, Math.min(4.5, (0.53 * Math.sqrt(canvas.clientWidth)) / count ** 0.25));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} radius
 * @param {number} shape
 */
function traceMark(context, left, top, radius, shape) {
  const { corners, turn, size } = SHAPES[shape % SHAPES.length];
  context.beginPath();
  if (corners === 0) context.arc(left, top, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    context.lineTo(left + size * radius * Math.sin(angle), top - size * radius * Math.cos(angle));
  }
}

/**
 * @param {Surface} surface
 * @param {number[]} xs
 * @param {number[]} ys A row with NaN in either is left out.
 * @param {(index: number) => string} colourOf
 * @param {(index: number) => number} [shapeOf]
 */
export function paintPoints({ context, x, y }, xs, ys, colourOf, shapeOf = () => 0) {
  const radius = radiusFor(xs.length, context);
  for (let index = 0; index < xs.length; index++) {
    if (Number.isNaN(xs[index] + ys[index])) continue;
    context.fillStyle = colourOf(index);
    traceMark(context, x(xs[index]), y(ys[index]), radius, shapeOf(index));
    context.fill();
  }
}

/**
 * @param {Surface} surface
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number[]} ringed Indexes into those.
 */
export function paintRings({ context, x, y }, xs, ys, ringed) {
  context.strokeStyle = palette.ink;
  context.lineWidth = 1.5;
  const radius = radiusFor(xs.length, context) + 4.5;
  for (const index of ringed) {
    traceMark(context, x(xs[index]), y(ys[index]), radius, 0);
    context.stroke();
  }
}

/**
 * The same rows as a series that shows only under the pointer, for their tooltips.
 * @param {number[]} xs
 * @param {number[]} ys
 * @returns {Series}
 */
export function hoverSeries(xs, ys) {
  const hover = { pointHoverRadius: 6, pointHoverBorderWidth: 2, pointHoverBackgroundColor: "transparent" };
  return { data: pairs(xs, ys), pointRadius: 0, pointHitRadius: 6, pointHoverBorderColor: () => palette.ink, ...hover };
}

/**
 * A row's tooltip.
 * @param {Row} row
 * @param {Column[]} columns
 */
export function rowLines({ index, cells }, columns) {
  return [
    `Row ${index}`,
    ...columns.map(({ label, index: at }) => `${shortened(label)}: ${shortened(cellText(cells[at]))}`),
  ];
}
