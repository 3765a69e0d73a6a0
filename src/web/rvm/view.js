// A fitted relevance vector machine on show: the picture that suits its task, its evidence and its vectors.
import { drawHistory } from "../charts/history.js";
import { fetchRows } from "../input/table.js";
import { counted, fixed, shortened, significant } from "../page/format.js";
import { describePicture, keyed, offerAxes, openResult, pictureDrawer } from "../page/result.js";
import { drawClassCurves, drawClassField } from "./classes.js";
import { showWeights } from "./parameters.js";
import { drawAgainstActual, drawCurve } from "./regression.js";

/** @import {Job} from "../page/job.js" */
/** @import {Row} from "../input/table.js" */
/** @import {Machine, MachineFit} from "../service/types.js" */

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
    rows: [...others, ...vectors],
    ringed: vectors.map((_, place) => others.length + place),
    signal,
  };
}

/**
 * @param {Scene} scene
 * @param {{x: number, y: number}} axes
 */
function drawPicture(scene, axes) {
  const single = scene.job.inputs.length === 1;
  if (scene.model.task === "regression") return single ? drawCurve(scene) : drawAgainstActual(scene);
  return single ? drawClassCurves(scene) : drawClassField(scene, [axes.x, axes.y]);
}

/**
 * @param {MachineFit} result
 * @returns {Record<string, string>}
 */
function heldOut({ validation: { accuracy, rmse } = {} }) {
  if (accuracy !== undefined) return { "Held-out accuracy": `${fixed(100 * accuracy, 1)}%` };
  return rmse === undefined ? {} : { "Held-out RMSE": significant(rmse, 3) };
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
    ...heldOut(result),
  });
  drawHistory("Log evidence", result.log_likelihood_history);

  const axes = { x: 0, y: 1 };
  /** @type {Scene | undefined} */
  let scene;
  const draw = pictureDrawer(async () => {
    scene ??= await setScene(job, result, signal);
    showWeights(scene, result);
    const { title, caption, legend } = await drawPicture(scene, axes);
    const rings = scene.ringed.length > 0 ? [keyed("relevance vector", undefined, "◯")] : [];
    describePicture(job, title, caption, [...legend, ...rings]);
  }, signal);

  const labels = job.inputs.map((column) => column.label);
  if (model.classes && labels.length > 2) offerAxes(labels, labels, draw, signal, axes);
  await draw();
}
