// A few rows of the table as the service read it, so that a wrong reading is seen at once.
import { byId, makeTable, MOST_TABLE_COLUMNS } from "./dom.js";
import { cellText, counted } from "./format.js";

const ROWS = 10;

/** @param {import("../input/table.js").Table} table */
export function showPreview(table) {
  const columns = table.columns.slice(0, MOST_TABLE_COLUMNS);
  const rows = table.sample
    .slice(0, ROWS)
    .map(({ index, cells }) => [String(index), ...columns.map((column) => cellText(cells[column.index]))]);
  byId("preview-rows").replaceChildren(makeTable(["Row", ...columns.map((column) => column.label)], rows));
  const some = columns.length < table.columns.length ? `, and the first ${columns.length} columns` : "";
  byId("preview-note").textContent = `${rows.length} of ${counted(table.rows, "row")}${some}.`;
  byId("preview").hidden = false;
  byId("preview", HTMLDetailsElement).open = true;
}
