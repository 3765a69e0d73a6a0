// The reading options: what they keep from one file to the next, and what a paste leaves in doubt.
import { setting } from "../page/advice.js";
import { byId } from "../page/dom.js";
import { counted } from "../page/format.js";
import { addNotice, clearNotices } from "../page/notices.js";

/** @import {Source} from "./source.js" */

const charset = byId("charset", HTMLSelectElement);
charset.addEventListener("change", () => clearNotices("charset"));

/**
 * Clears the options for new data. A file that comes again under its name has been mended, and keeps its charset.
 * @param {Source} source
 * @param {Source} [previous]
 */
export function resetReading(source, previous) {
  const kept = !source.pasted && !source.example && source.file.name === previous?.file.name ? charset.value : "";
  byId("reading", HTMLFormElement).reset();
  clearNotices("charset");
  charset.value = kept;
  const undo = setting("Read it as UTF-8", "charset", "");
  if (kept) addNotice("note", "charset", `Read as ${kept}, as before.`, ["data"], [undo]);
}

/**
 * A spreadsheet puts tabs between its columns, so a paste without any may be one column of numbers such as 166,1.
 * @param {import("./table.js").Table} table
 * @param {() => void} goOn Called if the user keeps the columns.
 * @returns {boolean} Whether the user has been asked, and the fit must wait.
 */
export function doubtPaste({ source, parts, columns }, goOn) {
  if (!source.mayBeOneColumn || parts.delimiter || columns.length === 1) return false;
  function keep() {
    source.mayBeOneColumn = false;
    goOn();
  }
  const several = counted(columns.length, "column");
  const question = `the paste has no tabs, which a spreadsheet puts between columns. Is it one column, or ${several}?`;
  const answers = [setting("One column", "delimiter", "tab"), { label: several, act: keep }];
  addNotice("warning", "table", question, ["data"], answers);
  return true;
}
