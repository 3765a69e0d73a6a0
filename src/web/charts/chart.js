// Chart.js in the page's style, with a way to paint beneath and above its data.
import { byId } from "../page/dom.js";
import { shortened, significant } from "../page/format.js";
import { onSchemeChange, palette } from "./colours.js";

/** @typedef {import("chart.js").Chart} Plot */
/** @typedef {import("chart.js").ChartDataset<"scatter">} Series */
/** @typedef {{min: number, max: number}} Range */
/** @typedef {Partial<Range> & {title?: string, whole?: boolean, log?: boolean}} Axis `whole` is for its ticks. */
/** @typedef {(value: number) => number} ToPixel */
/** @typedef {{context: CanvasRenderingContext2D, x: ToPixel, y: ToPixel}} Surface */

/**
 * @typedef {object} Design
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {(surface: Surface) => void} [beneath]
 * @property {(surface: Surface) => void} [above]
 * @property {(series: number, index: number) => string[]} [tooltip]
 * @property {(series: number, index: number) => void} [onPick] Called with the point nearest to a click.
 */

/** The library's script makes this global. @type {typeof import("chart.js").Chart} */
const Chart = Reflect.get(globalThis, "Chart");

function applyPalette() {
  Object.assign(Chart.defaults, { color: palette.soft, borderColor: palette.line });
  for (const chart of Object.values(Chart.instances)) {
    // An axis has copied the defaults of the time when it was made.
    for (const axis of Object.values(/** @type {Plot} */ (chart).options.scales ?? {})) {
      for (const part of ["ticks", "title"]) Reflect.get(axis ?? {}, part).color = palette.soft;
      Object.assign(axis?.grid ?? {}, { color: palette.line });
    }
    chart.update();
  }
}

export const FONT_FAMILY = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.family = FONT_FAMILY;
applyPalette();
onSchemeChange(applyPalette);

/**
 * Round values along a logarithmic axis: 1, 2 and 5 of each decade, or only the decades if there are many.
 * @param {Range} range
 */
function logTicks({ min, max }) {
  const [first, last] = [Math.floor(Math.log10(min)), Math.floor(Math.log10(max))];
  const decades = Array.from({ length: last - first + 1 }, (_, step) => first + step);
  const values = decades.flatMap((power) => (max / min > 1000 ? [1] : [1, 2, 5]).map((digit) => digit * 10 ** power));
  return values.filter((value) => value >= min && value <= max).map((value) => ({ value }));
}

/**
 * @param {Axis} axis
 * @param {number} [mostTicks] By default, as many as fit.
 * @returns {import("chart.js").ScaleOptions<"linear">}
 */
function scale({ title, whole, log, min, max }, mostTicks) {
  return {
    // The two kinds of scale take the same options, though their declared types do not say so.
    type: /** @type {"linear"} */ (log ? "logarithmic" : "linear"),
    afterBuildTicks: log ? (axis) => (axis.ticks = logTicks(axis)) : undefined,
    min,
    max,
    title: { display: Boolean(title), text: shortened(title ?? "") + (log ? " (log scale)" : ""), padding: 2 },
    grid: { drawBorder: false, tickLength: 0 },
    ticks: {
      includeBounds: false,
      maxTicksLimit: mostTicks,
      autoSkipPadding: mostTicks ? 0 : 24,
      maxRotation: 0,
      padding: 6,
      precision: whole ? 0 : undefined,
      callback: (value) => significant(Number(value), 12),
    },
  };
}

/**
 * @param {import("chart.js").Chart} chart
 * @param {Design["above"]} painter
 */
function paint({ ctx: context, chartArea: area, scales }, painter) {
  context.save();
  context.beginPath();
  context.rect(area.left, area.top, area.width, area.height);
  context.clip();
  painter?.({
    context,
    x: (value) => scales.x.getPixelForValue(value),
    y: (value) => scales.y.getPixelForValue(value),
  });
  context.restore();
}

/** @param {string} id */
export function clearChart(id) {
  Chart.getChart(byId(id, HTMLCanvasElement))?.destroy();
}

/**
 * Draws a chart on a canvas, in place of any that was there. Colours are given as functions, which are called again
 * when the scheme changes.
 * @param {string} id
 * @param {Design} design
 * @returns {Plot}
 */
export function drawChart(id, { x, y, series, beneath, above, tooltip, onPick }) {
  clearChart(id);
  const canvas = byId(id, HTMLCanvasElement);
  const roomy = id === "picture";
  canvas.style.cursor = onPick ? "pointer" : "";
  return new Chart(canvas, {
    type: "scatter",
    data: { datasets: series },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      scales: { x: scale(x), y: scale(y, roomy ? 10 : 7) },
      interaction: { mode: "nearest", intersect: roomy },
      // A pick may replace this chart, so it waits until Chart.js has finished with the click.
      onClick: (_event, [nearest]) => nearest && queueMicrotask(() => onPick?.(nearest.datasetIndex, nearest.index)),
      plugins: {
        legend: { display: false },
        filler: { drawTime: "beforeDatasetsDraw" }, // which puts fills below what `beneath` paints
        tooltip: {
          enabled: Boolean(tooltip),
          displayColors: false,
          filter: (_item, place) => place === 0,
          callbacks: { title: () => "", label: (item) => tooltip?.(item.datasetIndex, item.dataIndex) ?? "" },
        },
      },
    },
    plugins: [
      {
        id: "painters",
        beforeDatasetsDraw: (chart) => paint(chart, beneath),
        afterDatasetsDraw: (chart) => paint(chart, above),
      },
    ],
  });
}

/**
 * @param {number[]} xs
 * @param {number[]} ys
 */
export function pairs(xs, ys) {
  return xs.map((x, index) => ({ x, y: ys[index] }));
}

/**
 * A line without marks.
 * @param {{x: number, y: number}[]} data
 * @param {() => string} colour
 * @param {Partial<Series>} [more]
 * @returns {Series}
 */
export function curve(data, colour, more) {
  const unmarked = { pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0 };
  return { data, showLine: true, borderColor: colour, borderWidth: 2, ...unmarked, ...more };
}
