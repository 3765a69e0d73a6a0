// The ways that data comes in: a drop, the file picker, a paste or an example. The page never parses a file.
import { byId, make } from "../page/dom.js";
import { counted } from "../page/format.js";
import { ServiceError } from "../service/client.js";
import { EXAMPLES } from "./examples.js";

/** @import {Example} from "./examples.js" */

/** @typedef {{file: File, example?: Example, pasted?: boolean, mayBeOneColumn?: boolean}} Source */
/** @typedef {(load: (signal: AbortSignal) => Promise<Source>) => void} Receiver */

/**
 * @param {Example} example
 * @param {AbortSignal} signal
 * @returns {Promise<Source>}
 */
async function fetchExample(example, signal) {
  const response = await fetch(example.url, { signal });
  if (!response.ok) throw new Error(`the example could not be fetched (status ${response.status})`);
  return { file: new File([await response.blob()], example.url.replace(/.*\//, "")), example };
}

/** @param {(data: DataTransfer | null) => void} take */
function listenForDrops(take) {
  const highlight = (/** @type {boolean} */ on) => document.body.classList.toggle("dragging", on);
  const holdsFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(false);
    take(event.dataTransfer);
  });
}

/** @param {(text: string) => void} takeText */
function setUpPasteDialog(takeText) {
  const dialog = byId("paste-dialog", HTMLDialogElement);
  byId("paste").addEventListener("click", () => {
    byId("paste-form", HTMLFormElement).reset();
    dialog.showModal();
  });
  byId("paste-close").addEventListener("click", () => dialog.close());
  byId("paste-form").addEventListener("submit", () => takeText(byId("pasted", HTMLTextAreaElement).value));
}

/** @param {Receiver} receive */
export function listenForSources(receive) {
  const takeFile = (/** @type {File} */ file) => receive(async () => ({ file }));
  const takeText = (/** @type {string} */ text) =>
    receive(async () => ({
      file: new File([text], "pasted.txt"),
      pasted: true,
      mayBeOneColumn: !text.includes("\t") && !/^\s*[[{]/.test(text),
    }));

  /**
   * A spreadsheet copies its cells both as text and as a picture, which is a file.
   * @param {DataTransfer | null} data
   */
  function take(data) {
    const text = data?.getData("text/plain");
    const file = data?.files[0];
    if (file && !(text && file.type.startsWith("image/"))) takeFile(file);
    else if (text) takeText(text);
  }

  listenForDrops(take);
  setUpPasteDialog(takeText);
  document.addEventListener("paste", (event) => {
    const typing = event.target instanceof Element && event.target.matches("textarea, input:read-write");
    if (!typing) take(event.clipboardData);
  });

  const picker = byId("file", HTMLInputElement);
  byId("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) takeFile(picker.files[0]);
    picker.value = ""; // or choosing the same file again, once it is mended, would be no change
  });

  for (const example of EXAMPLES) {
    const sketch = make("img", { src: `web/sketches/${example.sketch}.svg`, alt: "" });
    const button = make("button", { type: "button" }, sketch, example.title, make("small", {}, example.about));
    button.addEventListener("click", () => receive((signal) => fetchExample(example, signal)));
    byId("examples").append(button);
  }
}

/**
 * @param {Source} source
 * @param {import("./table.js").Table} [table] Once it has been read.
 */
export function showSource({ file, example, pasted }, table) {
  if (table) document.body.classList.remove("empty");
  byId("reading-options").hidden = false;
  byId("source-name").textContent = pasted ? "Pasted text" : file.name;
  const size = table
    ? `${counted(table.rows, "row")}, ${counted(table.columns.length, "column")}`
    : counted(file.size, "byte");
  byId("source-about").textContent = example ? `${size}\n${example.credit}` : size;
  [...byId("examples").children].forEach((button, place) => (button.ariaCurrent = String(EXAMPLES[place] === example)));
}

/**
 * With no table there is nothing else to show, so the data takes the whole page again, with the options that may help.
 * @param {unknown} error
 */
export function showUnread(error) {
  document.body.classList.add("empty");
  const status = error instanceof ServiceError ? error.problem.status : undefined;
  if (status === 400 || status === 415 || status === 422) byId("reading-options", HTMLDetailsElement).open = true;
}
