// Reading what the page shows: its words, its tables, and the pixels of its charts.
import assert from "node:assert/strict";

/** @import {Page} from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} selector
 */
export function textOf(page, selector) {
  return page.locator(selector).innerText();
}

/** @param {string} text */
export function numberIn(text) {
  return parseFloat(text.replaceAll("−", "-").replaceAll(",", ""));
}

/**
 * The cells of the table of parameters, by row.
 * @param {Page} page
 */
export async function parameters(page) {
  const rows = await page.locator("#parameters tbody tr").allInnerTexts();
  return rows.map((row) => row.split("\t"));
}

/**
 * One of the figures beside the picture.
 * @param {Page} page
 * @param {string} name
 */
export async function fact(page, name) {
  return numberIn(await textOf(page, `#facts dt:text-is("${name}") + dd`));
}

/**
 * The points of each of a chart's series.
 * @param {Page} page
 * @param {string} id
 * @returns {Promise<{x: number, y: number}[][]>}
 */
export function seriesOf(page, id) {
  return page.evaluate((canvas) => {
    /** @type {{data: {x: number, y: number}[]}[]} */
    const all = Reflect.get(globalThis, "Chart").getChart(canvas).data.datasets;
    return all.map(({ data }) => [...data]);
  }, id);
}

/**
 * Where a point of the data lies on a chart's canvas, and the colour there.
 * @param {Page} page
 * @param {string} id
 * @param {number} x
 * @param {number} y
 * @returns {Promise<{position: {x: number, y: number}, rgba: number[]}>}
 */
export function spot(page, id, x, y) {
  return page.evaluate(
    (at) => {
      const { scales, ctx } = Reflect.get(globalThis, "Chart").getChart(at.id);
      const position = { x: scales.x.getPixelForValue(at.x), y: scales.y.getPixelForValue(at.y) };
      return { position, rgba: [...ctx.getImageData(position.x, position.y, 1, 1).data] };
    },
    { id, x, y },
  );
}

/**
 * Which of the first two groups' colours the picture has at a point.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function hueAt(page, x, y) {
  const [red, , blue] = (await spot(page, "picture", x, y)).rgba;
  return blue > red + 60 ? "blue" : red > blue + 60 ? "orange" : "neither";
}

/**
 * Whether the picture has a dark ring about a point: on all four sides, a few pixels away.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function isRinged(page, x, y) {
  const { position } = await spot(page, "picture", x, y);
  return page.locator("#picture").evaluate((/** @type {HTMLCanvasElement} */ canvas, at) => {
    /** @type {(across: number, down: number) => boolean} */
    const dark = (across, down) => {
      const [red, green, blue, alpha] =
        canvas.getContext("2d")?.getImageData(at.x + across, at.y + down, 1, 1).data ?? [];
      return alpha > 150 && red < 110 && green < 110 && blue < 110;
    };
    const sides = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ];
    return sides.every(([across, down]) => [5, 6, 7, 8, 9, 10].some((far) => dark(across * far, down * far)));
  }, position);
}

/**
 * @param {number} actual
 * @param {number} expected
 * @param {number} tolerance
 */
export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/**
 * The area under a line, by trapezoids.
 * @param {{x: number, y: number}[]} points
 */
export function areaUnder(points) {
  return points.slice(1).reduce((sum, { x, y }, at) => sum + ((x - points[at].x) * (y + points[at].y)) / 2, 0);
}
