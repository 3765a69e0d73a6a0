// What every result has: a title, a few figures, warnings, exports, and a picture with its legend and caption.
import { clearChart } from "../charts/chart.js";
import { groupColour } from "../charts/colours.js";
import { byId, fillSelect, make } from "./dom.js";
import { offerExports } from "./exports.js";
import { counted, fixed, shortened } from "./format.js";
import { addNotice, clearNotices, showWarnings } from "./notices.js";
import { showFailure } from "./task.js";

/** @import {Job} from "./job.js" */
/** @import {FitSummary} from "../service/types.js" */

let shown = new AbortController();

export function closeResult() {
  shown.abort();
  for (const owner of ["result", "picture"]) clearNotices(owner);
  byId("result").hidden = true;
  byId("result").classList.remove("outdated");
}

/** Says that the result on show is not that of the options beside it. */
export function markOutdated() {
  if (byId("result").hidden) return;
  byId("result").classList.add("outdated");
  addNotice("warning", "result", "this is the earlier result. The last fit did not finish.", ["result"]);
}

/**
 * Replaces the result on show. The parts that only some results have start hidden.
 * @param {Job} job
 * @param {Pick<FitSummary, "rows" | "warnings"> & Partial<FitSummary> & {model: object}} fit
 * @param {string} title
 * @param {Record<string, string>} facts
 * @returns {AbortSignal} Aborted when this result is replaced in its turn.
 */
export function openResult(job, fit, title, facts) {
  closeResult();
  shown = new AbortController();
  byId("result").hidden = false;
  byId("preview", HTMLDetailsElement).open = false;
  for (const id of ["lead", "check-stability", "axes", "player", "candidates-card", "outliers"]) byId(id).hidden = true;
  byId("picture-card").hidden = false;
  byId("history-card").hidden = !fit.log_likelihood_history;
  for (const id of ["legend", "caption", "parameters"]) byId(id).replaceChildren();
  clearChart("picture");

  byId("result-title").textContent = title;
  const ending = fit.converged ? "converged" : "unfinished";
  const iterations = fit.iterations === undefined ? {} : { Iterations: `${fixed(fit.iterations, 0)}, ${ending}` };
  const all = Object.entries({ Rows: fixed(fit.rows, 0), ...iterations, ...facts });
  byId("facts").replaceChildren(
    ...all.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
  showWarnings("result", fit.warnings, "result");
  offerExports(job, fit.model, shown.signal);
  return shown.signal;
}

/**
 * Changes one of the figures that `openResult` listed.
 * @param {string} name
 * @param {string} value
 */
export function setFact(name, value) {
  const term = [...byId("facts").querySelectorAll("dt")].find((each) => each.textContent === name);
  term?.nextElementSibling?.replaceChildren(value);
}

/**
 * Fills the card that a result leads with.
 * @param {string} title
 * @param {string} remark
 * @param {Node[]} content
 */
export function showLead(title, remark, content) {
  byId("lead-title").replaceChildren(`${title} `, make("span", { className: "hint" }, remark));
  byId("lead-content").replaceChildren(...content);
  byId("lead").hidden = false;
}

/**
 * Makes a drawing safe to ask for as often as a slider moves: one runs at a time, and one more follows if it was asked
 * for meanwhile. The promise tells whether the picture is now up to date.
 * @param {() => Promise<void>} draw
 * @param {AbortSignal} signal
 * @returns {() => Promise<boolean>}
 */
export function pictureDrawer(draw, signal) {
  let stale = false;
  /** @type {Promise<boolean> | undefined} */
  let running;

  async function catchUp() {
    byId("picture-card").ariaBusy = "true";
    clearNotices("picture");
    try {
      while (stale) {
        stale = false;
        await draw();
      }
      return true;
    } catch (error) {
      if (!signal.aborted) showFailure(error, "picture", "picture", ask);
      return false;
    } finally {
      running = undefined;
      if (!signal.aborted) byId("picture-card").ariaBusy = "false";
    }
  }

  function ask() {
    stale = true;
    return (running ??= catchUp());
  }
  return ask;
}

/** The columns that the user last chose as axes. An empty `up` stands for the choice beyond the columns. */
let chosenAxes = { source: /** @type {object | undefined} */ (undefined), across: "", up: "" };

/**
 * The axes that the user chose for an earlier fit of this table, if this fit has their columns too.
 * @param {Job} job
 * @param {string[]} labels
 * @param {number} choices How many the Y axis has.
 */
export function earlierAxes({ table }, labels, choices) {
  const x = labels.indexOf(chosenAxes.across);
  const y = chosenAxes.up ? labels.indexOf(chosenAxes.up) : labels.length;
  return chosenAxes.source === table.source && x >= 0 && y >= 0 && y < choices ? { x, y } : undefined;
}

/**
 * Lets the user choose the picture's axes. Choosing the other axis's column swaps the two.
 * @param {Job} job
 * @param {string[]} across
 * @param {string[]} up The same, and perhaps more after them.
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 * @param {{x: number, y: number}} axes Places in the lists, which are kept up to date.
 */
export function offerAxes(job, across, up, onChange, signal, axes) {
  const x = byId("x-axis", HTMLSelectElement);
  const y = byId("y-axis", HTMLSelectElement);
  fillSelect(x, across.map(shortened), axes.x);
  fillSelect(y, up.map(shortened), axes.y);
  byId("axes").hidden = false;

  /** @param {Event} event */
  function change(event) {
    if (x.value === y.value && event.target === x) y.selectedIndex = axes.x;
    else if (x.value === y.value) x.selectedIndex = axes.y < across.length ? axes.y : Number(axes.x === 0);
    Object.assign(axes, { x: x.selectedIndex, y: y.selectedIndex });
    chosenAxes = { source: job.table.source, across: across[axes.x], up: across[axes.y] ?? "" };
    onChange();
  }
  byId("axes").addEventListener("change", change, { signal });
}

/**
 * A mark in a group's colour, and then its name.
 * @param {string} name
 * @param {number} [group] Without one, the mark has the colour of text.
 * @param {string} [mark]
 */
export function keyed(name, group, mark = "●") {
  const swatch = make("span", { className: "swatch", ariaHidden: "true" }, mark);
  if (group !== undefined) swatch.style.color = groupColour(group);
  return make("span", {}, swatch, name);
}

/**
 * @param {Job} job
 * @param {string} title What the picture is of, for those who cannot see it.
 * @param {string} caption How to read it.
 * @param {Node[]} legend
 */
export function describePicture({ table }, title, caption, legend) {
  const share = `${fixed(table.sample.length, 0)} of the ${counted(table.rows, "row")}`;
  const sample = `Drawn from a sample of ${share}; the fit is of them all.`;
  byId("picture").ariaLabel = title;
  byId("caption").textContent = table.sample.length < table.rows ? `${sample} ${caption}` : caption;
  byId("legend").replaceChildren(...legend);
}
