// Taking a result away: the model, the rows with their labels, and the request as a curl command.
import { curlCommand } from "../service/curl.js";
import { byId, make } from "./dom.js";
import { significant } from "./format.js";
import { runTask } from "./task.js";

/** @import {Job} from "./job.js" */

const CONFIRMATION_MS = 1500;
const DOWNLOAD_START_MS = 60_000;

/**
 * @param {File} source The file after which the download is named.
 * @param {string} ending
 * @param {Blob} content
 */
function save(source, ending, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: `${source.name.replace(/\.\w+$/, "")}-${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

/**
 * The service labels a whole file, and copies its columns in front.
 * @param {Job} job
 * @param {object} model
 * @param {import("../input/table.js").Table["parts"]} parts
 */
function saveRows(job, model, parts) {
  runTask(async ({ signal, announce }) => {
    const stage = "Labelling the rows";
    const onBytes = (/** @type {number} */ bytes) => announce(stage, `${significant(bytes / 1e6, 2)} MB received`);
    announce(stage);
    const rows = await job.client.csv(`v1/${job.method}/predict`, { ...parts, model, keep: "*" }, { signal, onBytes });
    save(parts.data, "labelled.csv", rows);
  }, "download");
}

/**
 * Another file may have its columns in any order, so they are matched by name where they have one.
 * @param {Job} job
 * @param {object} model
 */
function scoreChosenFile(job, model) {
  const picker = byId("other-file", HTMLInputElement);
  const file = picker.files?.[0];
  if (!file) return;
  const named = job.inputs.every((column) => column.reference === column.name);
  const columns = named ? undefined : job.options.columns;
  saveRows(job, model, { data: new File([file], file.name), columns, missing: job.table.parts.missing });
  picker.value = "";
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

  const saveModel = () =>
    save(table.parts.data, "model.json", new Blob([JSON.stringify(model)], { type: "application/json" }));
  const saveOwnRows = () => saveRows(job, model, { ...table.parts, columns: job.options.columns });
  byId("download-model").addEventListener("click", saveModel, { signal });
  byId("download-rows").addEventListener("click", saveOwnRows, { signal });
  byId("score-file").addEventListener("click", () => byId("other-file").click(), { signal });
  byId("other-file").addEventListener("change", () => scoreChosenFile(job, model), { signal });
  byId("copy-curl").addEventListener("click", copyCommand, { signal });
}
