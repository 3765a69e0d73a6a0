// Painting class probabilities that were predicted on a grid: a wash of colour, and the lines where the winner changes.
import { blend, palette } from "../charts/colours.js";

/** @import {Surface} from "../charts/chart.js" */

/**
 * The grid's nodes run along `xs` first, from the lowest of `ys`.
 * @typedef {import("../service/types.js").Classification & {xs: number[], ys: number[]}} Field
 */

/** The wash's opacity, of 255, where the classes are even and where one is certain. */
const FAINTEST = 8;
const STRONGEST = 62;

/**
 * @param {Surface} surface
 * @param {Field} field
 */
function paintWash({ context, x, y }, { xs, ys, labels, probabilities }) {
  const image = new ImageData(xs.length, ys.length);
  probabilities.forEach((shares, node) => {
    const even = 1 / shares.length;
    const certainty = (shares[labels[node]] - even) / (1 - even);
    const pixel = (ys.length - 1 - Math.floor(node / xs.length)) * xs.length + (node % xs.length);
    image.data.set([...blend(shares), FAINTEST + (STRONGEST - FAINTEST) * certainty], 4 * pixel);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: xs.length, height: ys.length });
  canvas.getContext("2d")?.putImageData(image, 0, 0);

  // The outer nodes are the centres of their pixels, so half a pixel is cut from each side.
  const [left, top] = [x(xs[0]), y(ys[ys.length - 1])];
  const [width, height] = [x(xs[xs.length - 1]) - left, y(ys[0]) - top];
  context.drawImage(canvas, 0.5, 0.5, xs.length - 1, ys.length - 1, left, top, width, height);
}

/**
 * Where, between two neighbouring nodes with different winners, those two are level.
 * @param {Field} field
 * @param {number} from
 * @param {number} to
 */
function crossing({ xs, ys, labels, probabilities }, from, to) {
  const lead = (/** @type {number} */ node) => probabilities[node][labels[from]] - probabilities[node][labels[to]];
  const share = lead(from) / (lead(from) - lead(to)) || 0;
  const between = (/** @type {number} */ a, /** @type {number} */ b) => a + share * (b - a);
  const rowOf = (/** @type {number} */ node) => Math.floor(node / xs.length);
  return { x: between(xs[from % xs.length], xs[to % xs.length]), y: between(ys[rowOf(from)], ys[rowOf(to)]) };
}

/**
 * Joins the crossings on the sides of each square of the grid.
 * @param {Surface} surface
 * @param {Field} field
 */
function paintBoundaries({ context, x, y }, field) {
  const {
    labels,
    xs: { length: width },
  } = field;
  context.beginPath();
  for (let node = 0; node < labels.length - width; node++) {
    if (node % width === width - 1) continue;
    const corners = [node, node + 1, node + 1 + width, node + width];
    const [first, ...rest] = corners.flatMap((from, side) => {
      const to = corners[(side + 1) % corners.length];
      return labels[from] === labels[to] ? [] : [crossing(field, from, to)];
    });
    for (const point of rest) {
      context.moveTo(x(first.x), y(first.y));
      context.lineTo(x(point.x), y(point.y));
    }
  }
  Object.assign(context, { strokeStyle: palette.soft, lineWidth: 1.5, lineCap: "round" });
  context.stroke();
}

/**
 * @param {Surface} surface
 * @param {Field} field
 */
export function paintField(surface, field) {
  paintWash(surface, field);
  paintBoundaries(surface, field);
}
