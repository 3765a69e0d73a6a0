// The one piece of work that the user is waiting for: its progress, its cancel button, and the token that it may need.
import { ServiceError } from "../service/client.js";
import { byId } from "./dom.js";
import { fixed } from "./format.js";
import { addNotice, clearNotices, showError } from "./notices.js";

/** @import {Client} from "../service/client.js" */
/** @import {Progress} from "../service/types.js" */

/**
 * @typedef {object} Task
 * @property {AbortSignal} signal
 * @property {(stage: string, detail?: string) => void} announce
 * @property {(progress: Progress) => void} onProgress
 */

/** @typedef {(task: Task) => Promise<void>} Work */

/** Words for the service's stages. @type {Record<string, string>} */
const STAGES = {
  queued: "Waiting for a free slot",
  reading: "Reading the table",
  search: "Comparing candidates",
  starts: "Trying starts",
  em: "Running EM",
  bootstrap: "Fitting resamples",
  width: "Choosing scales and widths",
  sequential: "Choosing relevance vectors",
};

/** @type {AbortController | undefined} */
let current;
/** What to try again once there is a token. @type {(() => void) | undefined} */
let refused;
let showCancelled = () => {};

/**
 * @param {string} stage
 * @param {string} [detail]
 */
function showProgress(stage, detail = "") {
  // A screen reader speaks the stage each time that it is set.
  if (byId("progress-stage").textContent !== stage) byId("progress-stage").textContent = stage;
  byId("progress-detail").textContent = detail;
}

/**
 * @param {Progress} progress
 * @param {number} began
 */
function showEvent({ stage, iteration, log_likelihood: likelihood }, began) {
  const details = [`${fixed((performance.now() - began) / 1000, 1)} s`];
  if (iteration > 0) details.push(`step ${fixed(iteration, 0)}`);
  if (likelihood !== null) details.push(`log-likelihood ${fixed(likelihood, 2)}`);
  showProgress(STAGES[stage] ?? "Fitting", details.join(" · "));
}

/** @param {boolean} working */
function setWorking(working) {
  if (!working && document.activeElement === byId("cancel")) byId("fit").focus({ preventScroll: true });
  byId("progress").hidden = !working;
  document.body.classList.toggle("working", working);
}

/**
 * Does the work in place of any that is under way, and shows its error if it fails.
 * @param {Work} work
 * @param {string} [place] Where an error goes if it names no cause.
 */
export async function runTask(work, place = "fit") {
  current?.abort();
  const controller = (current = new AbortController());
  const began = performance.now();
  const retry = () => runTask(work, place);
  showCancelled = () => addNotice("note", "task", "Cancelled.", [place], [{ label: "Start again", act: retry }]);
  clearNotices("task");
  setWorking(true);
  try {
    await work({ signal: controller.signal, announce: showProgress, onProgress: (event) => showEvent(event, began) });
  } catch (error) {
    if (!controller.signal.aborted) showFailure(error, "task", place, retry);
  } finally {
    if (current === controller) setWorking(false);
  }
}

/**
 * Shows an error, and asks for the token if that is what was lacking.
 * @type {typeof showError}
 */
export function showFailure(error, owner, place, retry) {
  if (error instanceof ServiceError && error.problem.status === 401) {
    refused = retry;
    byId("token-form").hidden = false;
    byId("token", HTMLInputElement).select();
    byId("token").focus();
  }
  showError(error, owner, place, retry);
}

function cancel() {
  if (byId("progress").hidden) return;
  current?.abort();
  setWorking(false);
  showCancelled();
}

/**
 * Connects the cancel button, and the token's form to the client. The token is kept in memory only.
 * @param {Client} client
 */
export function setUpTasks(client) {
  byId("cancel").addEventListener("click", cancel);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) cancel();
  });
  byId("token-form").addEventListener("submit", (event) => {
    event.preventDefault();
    client.token = byId("token", HTMLInputElement).value.trim();
    byId("token-form").hidden = true;
    refused?.();
  });
}
