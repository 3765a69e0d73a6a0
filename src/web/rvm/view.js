// A fitted relevance vector machine on show: the picture that suits its task, its evidence and its vectors.
import { drawHistory } from "../charts/history.js";
import { fetchRows } from "../input/table.js";
import { byId } from "../page/dom.js";
import { counted, fixed, shortened, significant } from "../page/format.js";
import { describePicture, earlierAxes, keyed, offerAxes, openResult, pictureDrawer } from "../page/result.js";
import { drawClassCurves, drawClassField } from "./classes.js";
import { showWeights } from "./parameters.js";
import { drawAgainstActual, drawCurve } from "./regression.js";
import { showValidation } from "./validation.js";

/** @import {Job} from "../page/job.js" */
/** @import {Row} from "../input/table.js" */
/** @import {Cell, Machine, MachineFit} from "../service/types.js" */

/**
 * @typedef {object} Scene What a picture is drawn from.
 * @property {Job} job
 * @property {Machine} model
 * @property {Row[]} rows The sample, and the relevance vectors.
 * @property {number[]} ringed The places of the relevance vectors among those.
 * @property {AbortSignal} signal
 */

/** @typedef {{title: string, caption: string, legend: Node[]}} Description */

/**
 * Spells each row's target as its class. A table gives the cell 01 as the number 1, and TRUE or True for one class.
 * @param {Row[]} rows
 * @param {Job} job
 * @param {Machine} model
 * @returns {Row[]}
 */
function withClassNames(rows, { target }, { classes }) {
  if (!classes) return rows;
  const names = classes.map(String);
  const exact = new Set(names);
  const byNumber = new Map(names.map((name) => [Number(name), name]));
  /** @param {Cell} cell */
  function nameOf(cell) {
    if (cell === null || exact.has(String(cell))) return cell;
    if (typeof cell === "number") return byNumber.get(cell) ?? cell;
    return exact.has(cell.toLowerCase()) ? cell.toLowerCase() : cell;
  }
  return rows.map(({ index, cells }) => ({
    index,
    cells: Object.assign([...cells], { [target.index]: nameOf(cells[target.index]) }),
  }));
}

/**
 * @param {Job} job
 * @param {MachineFit} result
 * @param {AbortSignal} signal
 * @returns {Promise<Scene>}
 */
async function setScene(job, { model, relevance_vectors: indexes }, signal) {
  // The linear kernel's vectors are columns, so it has no rows to ring.
  const vectors = await fetchRows(job.client, job.table, model.kernel === "linear" ? [] : indexes, signal);
  const taken = new Set(vectors.map((row) => row.index));
  const others = job.table.sample.filter((row) => !taken.has(row.index));
  return {
    job,
    model,
    rows: withClassNames([...others, ...vectors], job, model),
    ringed: vectors.map((_, place) => others.length + place),
    signal,
  };
}

/**
 * @param {Scene} scene
 * @param {number[]} columns The places of the inputs to draw, which are numeric.
 */
function drawPicture(scene, columns) {
  if (scene.model.classes)
    return columns.length === 1 ? drawClassCurves(scene, columns[0]) : drawClassField(scene, columns);
  return scene.job.inputs.length === 1 && columns.length === 1 ? drawCurve(scene) : drawAgainstActual(scene);
}

/**
 * @param {Job} job
 * @param {MachineFit} result
 */
export async function showMachine(job, result) {
  const { model } = result;
  const kept = counted(
    result.relevance_vectors.length,
    model.kernel === "linear" ? "relevant column" : "relevance vector",
  );
  const noise = model.target_transform === "log" ? "Noise SD of the log" : "Noise SD";
  const signal = openResult(job, result, `Predicting ${shortened(job.target.label)} with ${kept}`, {
    "Log evidence": fixed(result.log_likelihood, 2),
    ...(model.classes ? { Classes: String(model.classes.length) } : { [noise]: significant(model.noise_sd ?? NaN, 3) }),
  });
  showValidation(result);
  drawHistory("Log evidence", result.log_likelihood_history);

  const numeric = [...job.inputs.keys()].filter((column) => job.inputs[column].type === "numeric");
  const labels = numeric.map((column) => job.inputs[column].label);
  const axes = earlierAxes(job, labels, labels.length) ?? { x: 0, y: 1 };
  const undrawable = Boolean(model.classes) && numeric.length === 0;
  byId("picture-card").hidden = undrawable;
  /** @type {Scene | undefined} */
  let scene;
  const draw = pictureDrawer(async () => {
    scene ??= await setScene(job, result, signal);
    showWeights(scene, result);
    if (undrawable) return;
    const columns = [axes.x, axes.y].flatMap((place) => numeric[place] ?? []);
    const { title, caption, legend } = await drawPicture(scene, columns);
    const rings = scene.ringed.length > 0 ? [keyed("relevance vector", undefined, "◯")] : [];
    describePicture(job, title, caption, [...legend, ...rings]);
  }, signal);

  if (model.classes && labels.length > 2) offerAxes(job, labels, labels, draw, signal, axes);
  await draw();
}
