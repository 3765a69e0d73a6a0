// A request for a fit, and the predictions with which its result is drawn.

/** @import {Client, Parts} from "../service/client.js" */
/** @import {Column, Row, Table} from "../input/table.js" */

/**
 * @typedef {object} Choices What the user has asked for.
 * @property {"gmm" | "rvm"} method
 * @property {Column[]} inputs In the order of the model's columns.
 * @property {Column} target Of an RVM.
 * @property {Parts} options As they are sent.
 */

/** @typedef {Choices & {client: Client, table: Table}} Job */

/**
 * Posts the file as it is, and returns the fit.
 * @param {Job} job
 * @param {import("./task.js").Task} task
 */
export function fit(job, task) {
  task.announce("Sending the table");
  return job.client.json(`v1/${job.method}/fit`, { ...job.table.parts, ...job.options }, task);
}

/**
 * @param {Job} job
 * @param {Parts} parts The `model`, `data` as rows of its inputs, and any options.
 * @param {AbortSignal} signal
 */
export function predict(job, parts, signal) {
  // These rows have been read once already, so no column is to be left out, and no number is a code for a missing cell.
  const asTheyAre = { columns: [...job.inputs.keys()], missing: [] };
  return job.client.json(`v1/${job.method}/predict`, { ...asTheyAre, ...parts }, { signal });
}

/**
 * The cells of rows that the model takes.
 * @param {Job} job
 * @param {Row[]} rows
 */
export function inputsOf(job, rows) {
  return rows.map(({ cells }) => job.inputs.map((column) => cells[column.index]));
}
