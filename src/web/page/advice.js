// The service advises those who write requests. This turns its advice into the page's words, and into buttons.
import { byId } from "./dom.js";

/** @import {Problem} from "../service/types.js" */

/** @typedef {{label: string, act: () => void}} Remedy */

/** The page's names for the options that messages mention. @type {Record<string, string>} */
const CONTROLS = {
  columns: "Columns",
  decimal_mark: "Decimal mark",
  delimiter: "Delimiter",
  header: "Header",
  missing: "Missing marks",
  skip_footer: "Lines below",
  skip_lines: "Lines above",
  target: "Target",
  task: "Task",
};

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/, or declare its charset, as in Content-Type: .*/, ", or choose its Charset"],
  [/; send the header "Authorization: .*/, "; ask whoever runs this service for it"],
  [/(; send a file|, with| \(send a file) (with )?curl --data-binary.*| \(curl keeps those [^)]*\)/, ""],
  [/, or pick one by its index from 0 with `columns` or `exclude`/, ", or tick only one of them"],
  [/leave the column out with `exclude`/, "untick the column"],
  [/; in JSON, write \d+ for the index .*/, "; give these columns other names"],
  [/name it in `columns`/, "tick it"],
  [/^`columns` leaves no column to use/, "no column is ticked"],
  [/\bset header=true or header=false/, "say which"],
  [/; for one column set delimiter=tab.*/, "; say which"],
];

/**
 * @param {string} message The service's.
 */
export function inPageWords(message) {
  const reworded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  // What stands in quotes is the user's own text, and stays as it is.
  return reworded.replace(/"[^"]*"|`(\w+)`|\b(\w+)=/g, (all, named, assigned) => {
    const control = Object.hasOwn(CONTROLS, named ?? assigned) && CONTROLS[named ?? assigned];
    return !control ? all : named ? `“${control}”` : `“${control}” to `;
  });
}

/**
 * A remedy that sets a field, as the user would by hand.
 * @param {string} label
 * @param {string} id
 * @param {string} value
 * @returns {Remedy}
 */
export function setting(label, id, value) {
  function act() {
    const field = Object.assign(/** @type {HTMLInputElement} */ (byId(id)), { value });
    field.dispatchEvent(new Event("change", { bubbles: true }));
    if (field.form?.id === "options") field.form.requestSubmit();
  }
  return { label, act };
}

/**
 * @param {Problem} problem Or a warning, with its message as `detail`.
 * @returns {Remedy[]}
 */
export function remediesFor({ code, field, detail }) {
  if (code === "malformed_text" && detail.endsWith("windows-1252"))
    return [setting("Read it as Windows-1252", "charset", "windows-1252")];
  if (code === "malformed_text" && detail.endsWith("utf-16"))
    return [setting("Read it as UTF-16", "charset", "UTF-16")];
  if (code === "target_may_be_classes") return [setting("Predict classes", "task", "classification")];
  if (code !== "ambiguous_table") return [];
  if (field === "header")
    return [setting("They are names", "header", "true"), setting("It is a row", "header", "false")];
  if (field === "decimal_mark")
    return [setting("Decimal point", field, "point"), setting("Decimal comma", field, "comma")];
  const delimiter = /otherwise set delimiter=(\w+)$/.exec(detail)?.[1];
  if (delimiter) return [setting("One column", "delimiter", "tab"), setting("Several", "delimiter", delimiter)];
  const [, option, lines] = /set (skip_footer|skip_lines)=([1-9]\d*)/.exec(detail) ?? [];
  return option ? [setting("Leave those lines out", option, lines)] : [];
}
