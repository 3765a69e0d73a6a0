// The form of columns and options. A field left empty is not sent, so the defaults and the checks are the service's.
import { byId, fillSelect, make } from "../page/dom.js";
import { fixed, shortened } from "../page/format.js";
import { isCategory } from "./table.js";

/** @import {Column, Table} from "./table.js" */

/** @typedef {{column: Column, box: HTMLInputElement, usual: Record<string, boolean>}} Tick */

/** A trace grows with the square of the columns, and past this it can run to hundreds of megabytes. */
export const MOST_TRACED_COLUMNS = 20;
/** So do the candidates' models, of which there may be over a hundred. */
export const MOST_COMPARED_COLUMNS = 64;

const form = byId("options", HTMLFormElement);
const method = /** @type {RadioNodeList} */ (form.elements.namedItem("method"));
const target = byId("target", HTMLSelectElement);
const start = byId("start", HTMLInputElement);

/** `usual` says, by method, whether the box is ticked until the user touches it. @type {Tick[]} */
let ticks = [];

/**
 * The fields of a form that are enabled and filled in.
 * @param {HTMLFormElement} from
 * @returns {Record<string, string>}
 */
export function filledFields(from) {
  const fields = [...new FormData(from)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(fields.filter(([name, value]) => value && name !== "method"));
}

/** Shows the chosen method's options only, and keeps its target out of the inputs. */
function followMethod() {
  for (const group of form.querySelectorAll("fieldset")) {
    if (group.dataset.method) group.hidden = group.disabled = group.dataset.method !== method.value;
  }
  for (const { column, box, usual } of ticks) {
    box.disabled = method.value === "rvm" && column.index === target.selectedIndex;
    box.defaultChecked = usual[method.value];
  }
}

/** @param {Tick} tick */
function tickRow({ column, box }) {
  const missing = column.missing > 0 ? `${fixed(column.missing, 0)} missing` : "";
  const remark = make("small", {}, column.type === "text" ? "text" : missing);
  return make("label", { className: "check", title: column.label }, box, make("span", {}, column.label), remark);
}

/**
 * Sets the fields to a table's defaults. The method stays as it was only from one of the user's own tables to the next.
 * @param {Table} table
 * @param {Table} [previous]
 */
function resetFields({ columns, source: { example } }, previous) {
  const chosenMethod = example?.method ?? (columns.length > 1 && !previous?.source.example ? method.value : "gmm");
  form.reset();
  method.value = chosenMethod;
  for (const [name, value] of Object.entries(example?.fields ?? {})) Object.assign(byId(name), { value });
  start.checked = Boolean(example?.start);
  byId("start-choice").hidden = !start.checked;
}

/**
 * Shows a table's columns. If it is the previous one read in another way, what the user chose stays chosen.
 * @param {Table} table
 * @param {Table} [previous]
 */
export function showOptions(table, previous) {
  const { columns, source } = table;
  const earlier = source === previous?.source ? ticks : [];
  const earlierTarget = earlier[target.selectedIndex];
  const byLabel = new Map(earlier.map((tick) => [tick.column.label, tick]));
  // A header that comes or goes renames the columns, and leaves them in their places.
  const counterpart = (/** @type {Column} */ { index, label }) =>
    earlier.length === columns.length ? earlier[index] : byLabel.get(label);
  if (earlier.length === 0) resetFields(table, previous);

  // A mixture leaves categories out if it can, so that a column of known species does not decide the groups.
  const anyNumbers = columns.some((column) => column.used);
  ticks = columns.map((column) => {
    const [listed, category] = [source.example?.columns?.includes(column.label), isCategory(table, column)];
    const usual = { gmm: listed ?? (anyNumbers ? column.used : category), rvm: listed ?? (column.used || category) };
    const box = make("input", { type: "checkbox" });
    const before = counterpart(column)?.box;
    if (before && before.checked !== before.defaultChecked) box.checked = before.checked;
    return { column, box, usual };
  });
  byId("column-list").replaceChildren(...ticks.map(tickRow));
  const kept = earlierTarget && columns.find((column) => counterpart(column) === earlierTarget);
  fillSelect(
    target,
    columns.map((column) => shortened(column.label)),
    kept?.index ?? columns.length - 1,
  );
  followMethod();
  form.hidden = false;
}

/**
 * @param {Table} table
 * @returns {import("../page/job.js").Choices}
 */
export function readChoices(table) {
  const inputs = ticks.filter(({ box }) => box.checked && !box.disabled).map(({ column }) => column);
  const options = { columns: inputs.map((column) => column.reference), ...filledFields(form) };
  const choices = { inputs, target: table.columns[target.selectedIndex] };
  if (method.value === "rvm")
    return { ...choices, method: "rvm", options: { target: choices.target.reference, ...options } };

  // No per-row result is asked for: the page needs them only for the rows that it draws.
  const include = [
    "profile",
    ...(inputs.length <= MOST_TRACED_COLUMNS ? ["trace"] : []),
    ...(inputs.length <= MOST_COMPARED_COLUMNS ? ["candidate_models"] : []),
  ].join();
  const init = start.checked ? table.source.example?.start : undefined;
  return { ...choices, method: "gmm", options: { ...options, init, include } };
}

/** @param {(column: Column) => boolean} wanted */
function tickColumns(wanted) {
  for (const { column, box } of ticks) box.checked = wanted(column);
  start.checked = false;
}

/** @param {() => void} onSubmit */
export function setUpOptions(onSubmit) {
  form.addEventListener("change", () => {
    followMethod();
    // A note that a column was left out may not hold for the new choices.
    for (const note of byId("columns").querySelectorAll(".note")) note.remove();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  byId("all-columns").addEventListener("click", () => tickColumns((column) => column.type === "numeric"));
  byId("no-columns").addEventListener("click", () => tickColumns(() => false));
  // An example's start suits only its own columns and count, and leaves nothing to search.
  for (const id of ["column-list", "components", "covariance", "starts"]) {
    byId(id).addEventListener("input", () => (start.checked = false));
  }
}
