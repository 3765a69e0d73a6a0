// The rows that a mixture finds least likely, out of the whole file.
import { fetchRows } from "../input/table.js";
import { byId, makeTable, MOST_TABLE_COLUMNS } from "../page/dom.js";
import { cellText, counted, fixed, percent, significant } from "../page/format.js";
import { addNotice } from "../page/notices.js";
import { runTask } from "../page/task.js";

/** @import {Job} from "../page/job.js" */
/** @import {Mixture} from "../service/types.js" */

const MOST_LISTED = 20;
/** A row is listed if less than this share of the model's own rows would be as unlikely. */
const THRESHOLD = 0.01;

/**
 * @param {Job} job
 * @param {Mixture} model
 * @param {import("../page/task.js").Task} task
 */
async function listOutliers({ client, table, options }, model, { signal, announce }) {
  announce("Scoring the rows");
  const parts = { ...table.parts, columns: options.columns, model, include: "tail_probability" };
  /** @type {{tail_probability: number[]}} */
  const { tail_probability: tails } = await client.json("v1/gmm/predict", parts, { signal });
  // A prediction keeps a row of empty cells, which a fit leaves out.
  if (tails.length !== table.rows)
    return addNotice("error", "task", "the file has empty rows; remove them to list its outliers", ["outliers"]);
  const unlikely = [...tails.keys()].filter((row) => (tails[row] ?? 1) < THRESHOLD);
  unlikely.sort((a, b) => tails[a] - tails[b]);
  const rows = await fetchRows(client, table, unlikely.slice(0, MOST_LISTED), signal);

  const columns = table.columns.slice(0, MOST_TABLE_COLUMNS);
  const body = rows.map(({ index, cells }) => [
    String(index),
    significant(tails[index], 2),
    ...columns.map((column) => cellText(cells[column.index])),
  ]);
  const heads = ["Row", "Tail probability", ...columns.map((column) => column.label)];
  byId("outlier-rows").replaceChildren(...(body.length > 0 ? [makeTable(heads, body)] : []));
  byId("outlier-note").textContent =
    `${counted(unlikely.length, "row")} with a tail probability below ${percent(THRESHOLD)}; ` +
    `chance alone would give ${fixed(THRESHOLD * table.rows, 1)}.` +
    (unlikely.length > rows.length ? ` These are the ${rows.length} least likely.` : "");
}

/**
 * @param {Job} job
 * @param {Mixture} model
 * @param {AbortSignal} signal Ends the offer.
 */
export function offerOutliers(job, model, signal) {
  for (const id of ["outlier-rows", "outlier-note"]) byId(id).replaceChildren();
  byId("outliers").hidden = false;
  const list = () => runTask((task) => listOutliers(job, model, task), "outliers");
  byId("list-outliers").addEventListener("click", list, { signal });
}
