// Taking a result away: the model, the rows with their labels, and the request as a curl command.
import { curlCommand } from "../service/curl.js";
import { byId, make } from "./dom.js";
import { clearNotices, showError } from "./notices.js";

/** @import {Job} from "./job.js" */

const CONFIRMATION_MS = 1500;
const DOWNLOAD_START_MS = 60_000;

/**
 * @param {Job} job
 * @param {string} ending
 * @param {Blob} content
 */
function save(job, ending, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: `${job.table.source.file.name.replace(/\.\w+$/, "")}-${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

/**
 * The service labels the whole file, and copies its columns in front.
 * @param {Job} job
 * @param {object} model
 */
async function saveRows(job, model) {
  const button = byId("download-rows");
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  clearNotices("download");
  try {
    const parts = { ...job.table.parts, columns: job.options.columns, model, keep: "*" };
    save(job, "labelled.csv", await job.client.csv(`v1/${job.method}/predict`, parts));
  } catch (error) {
    showError(error, "download", "download");
  } finally {
    button.ariaDisabled = null;
  }
}

/** The clipboard's own interface is absent from a page that came over plain HTTP from another machine. */
async function copyCommand() {
  byId("request", HTMLDetailsElement).open = true;
  try {
    await navigator.clipboard.writeText(byId("curl").textContent ?? "");
  } catch {
    getSelection()?.selectAllChildren(byId("curl"));
    if (!document.execCommand("copy")) return byId("curl").scrollIntoView();
  }
  const button = byId("copy-curl");
  button.style.minWidth = `${button.offsetWidth}px`;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy as curl"), CONFIRMATION_MS);
}

/** @param {import("../input/source.js").Source} source */
function whereToRun({ file, example, pasted }) {
  if (example) return "The first line fetches the example.";
  return pasted ? `Save the pasted text as ${file.name} first.` : `Run it in the folder that holds ${file.name}.`;
}

/**
 * @param {Job} job
 * @param {object} model
 * @param {AbortSignal} signal Ends the offer.
 */
export function offerExports(job, model, signal) {
  const { client, table } = job;
  const parts = { ...table.parts, ...job.options };
  byId("curl").textContent = curlCommand(client, `v1/${job.method}/fit`, parts, table.source.example?.url);
  byId("curl-note").textContent = whereToRun(table.source) + (client.token ? " Set FITD_TOKEN to your token." : "");

  const saveModel = () => save(job, "model.json", new Blob([JSON.stringify(model)], { type: "application/json" }));
  byId("download-model").addEventListener("click", saveModel, { signal });
  byId("download-rows").addEventListener("click", () => saveRows(job, model), { signal });
  byId("copy-curl").addEventListener("click", copyCommand, { signal });
}
