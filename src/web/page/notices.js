// Errors and warnings, each beside what caused it. An element's `data-notices` lists the causes that it shows.
import { ServiceError } from "../service/client.js";
import { inPageWords, remediesFor } from "./advice.js";
import { make } from "./dom.js";

/** @import {Remedy} from "./advice.js" */
/** @import {Problem, Warning} from "../service/types.js" */

/** Where warnings go, by code. Others go beside the columns if they name one. @type {Record<string, string>} */
const WARNING_PLACES = {
  ignored_column: "columns",
  unusable_column: "columns",
  collinear_columns: "columns",
  similar_classes: "target",
  target_may_be_classes: "task",
  empty_rows: "data",
  ignored_row: "data",
  possible_code: "missing",
  not_converged: "history",
};

/**
 * The first of the places that is on show.
 * @param {(string | undefined)[]} places
 */
function findPlace(places) {
  const all = [...document.querySelectorAll("[data-notices]")].filter((each) => !each.closest("[hidden]"));
  const named = (/** @type {string | undefined} */ place) =>
    all.find((each) => place && each.getAttribute("data-notices")?.split(" ").includes(place));
  return [...places, "data"].map(named).find(Boolean);
}

/**
 * @param {"error" | "warning" | "note"} kind
 * @param {string} owner What it is about, for `clearNotices`.
 * @param {string} text
 * @param {(string | undefined)[]} places In order of preference.
 * @param {Remedy[]} [remedies]
 */
export function addNotice(kind, owner, text, places, remedies = []) {
  const place = findPlace(places);
  if (!place) return;
  // The service puts the names of options between backticks.
  const words = text.split(/`([a-z_]+)`/).map((part, at) => (at % 2 ? make("code", {}, part) : part));
  const notice = make("p", { className: `notice ${kind}`, role: kind === "error" ? "alert" : "status" }, ...words);
  if (kind !== "note") notice.prepend(make("strong", {}, kind === "error" ? "Error: " : "Warning: "));
  const buttons = remedies.map(({ label, act }) => make("button", { type: "button", onclick: act }, label));
  if (buttons.length > 0) notice.append(make("span", { className: "row" }, ...buttons));
  Object.assign(notice.dataset, { owner, text });
  // Reading a table and fitting it may both report one thing.
  for (const other of place.querySelectorAll("p")) if (other.dataset.text === text) other.remove();
  if (kind === "error") place.prepend(notice);
  else if (kind === "warning") place.insertBefore(notice, place.querySelector(".note"));
  else place.append(notice);
  place.closest("details")?.setAttribute("open", "");
  if (kind === "error" || owner === "task") notice.scrollIntoView({ block: "nearest" });
}

/** @param {string} owner */
export function clearNotices(owner) {
  document.querySelectorAll(`.notice[data-owner="${owner}"]`).forEach((notice) => notice.remove());
  if (owner !== "task") return;
  document.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
}

/**
 * @param {string} owner
 * @param {Warning[]} warnings
 * @param {string} otherwise The place for those that have no better one.
 */
export function showWarnings(owner, warnings, otherwise) {
  for (const { code, message, column } of warnings) {
    // Nearly every real table has a column of text, so leaving one out is no cause for alarm.
    const kind = code === "ignored_column" ? "note" : "warning";
    const places = [WARNING_PLACES[code], column === undefined ? otherwise : "columns"];
    addNotice(kind, owner, inPageWords(message), places, remediesFor({ code, detail: message }));
  }
}

/**
 * The option or part of the page that a problem is about.
 * @param {Problem} problem
 */
function causeOf({ field, column }) {
  if (field && field !== "data") return field;
  return column === undefined ? field : "columns";
}

/**
 * Shows why something failed. Work that was called off has not failed.
 * @param {unknown} error
 * @param {string} owner
 * @param {string} otherwise The place for an error that names no cause. Only one for "fit" is about the forms.
 * @param {() => void} retry Offered unless the service has refused the request itself.
 */
export function showError(error, owner, otherwise, retry) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const problem = error instanceof ServiceError ? error.problem : { detail: String(error) };
  const aboutForms = otherwise === "fit";
  const cause = problem.status === 401 ? "token" : aboutForms ? causeOf(problem) : undefined;
  const passing = problem.status === undefined || problem.status === 408 || problem.status >= 500;
  const remedies = passing ? [{ label: "Try again", act: retry }] : aboutForms ? remediesFor(problem) : [];
  addNotice("error", owner, inPageWords(problem.detail), [cause, otherwise], remedies);
  const control = document.getElementById(cause ?? "");
  if (control?.matches("input, select")) control.setAttribute("aria-invalid", "true");
}
