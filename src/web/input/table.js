// The table as the service reads it: its columns, and a sample of its rows that is small enough to draw.

/** @import {Client, Parts} from "../service/client.js" */
/** @import {Cell, TableColumn, TableReply, Warning} from "../service/types.js" */
/** @import {Source} from "./source.js" */

/** @typedef {TableColumn & {label: string, reference: string | number}} Column `reference` names it in a request. */
/** @typedef {{index: number, cells: Cell[]}} Row */

/**
 * @typedef {object} Table
 * @property {Source} source
 * @property {Parts & {data: File}} parts The file and how to read it, for every request about it.
 * @property {number} rows
 * @property {Column[]} columns
 * @property {Row[]} sample All of the rows, if there are few.
 * @property {Warning[]} warnings
 */

/** More points than this only cover each other. */
const MOST_ROWS = 5000;
const FEWEST_ROWS = 100;
/** Text with more values than this is more likely names than a category, and waits to be ticked. */
const MOST_LEVELS = 50;
/** The most of a file that comes back as its sample. It takes a wide table to reach this. */
const SAMPLE_BYTES = 2e6;
/** Above this size, the rows are first counted to learn how wide they are. */
const LARGE_FILE_BYTES = 8e6;

/**
 * A name serves as a reference unless it is repeated, or has a line break, which a form would rewrite.
 * @param {TableColumn[]} columns
 * @returns {Column[]}
 */
function withLabels(columns) {
  /** @type {Map<string | null, number>} */
  const uses = new Map();
  for (const { name } of columns) uses.set(name, (uses.get(name) ?? 0) + 1);
  return columns.map((column) => {
    const { name, index } = column;
    const unique = name !== null && uses.get(name) === 1;
    const label = !name ? `column ${index}` : unique ? name : `${name} (column ${index})`;
    return { ...column, label, reference: unique && !/[\r\n]/.test(name) ? name : index };
  });
}

/**
 * The indexes of the columns that have an earlier one's name.
 * @param {TableColumn[]} columns
 */
function repeats(columns) {
  const seen = new Set();
  return columns.filter(({ name }) => name !== null && (seen.has(name) || !seen.add(name))).map(({ index }) => index);
}

/**
 * @param {TableReply} reply
 * @returns {Row[]}
 */
function rowsOf(reply) {
  return reply.data.map((cells, place) => ({ index: reply.row_indexes[place], cells }));
}

/**
 * @param {Client} client
 * @param {Source} source
 * @param {Record<string, string>} reading `charset`, and any of the options that say how a table is read.
 * @param {AbortSignal} signal
 * @returns {Promise<Table>}
 */
export async function readTable(client, source, { charset, ...options }, signal) {
  // A browser takes a file's type from its name, and may call CSV a workbook. The bytes tell better.
  const data = new File([source.file], source.file.name, { type: charset ? `text/plain;charset=${charset}` : "" });
  const parts = { data, ...options };
  /** @type {(rows: number) => Promise<TableReply>} */
  const read = (rows) => client.json("v1/table", { ...parts, max_rows: rows }, { signal });

  const fitting = data.size > LARGE_FILE_BYTES ? ((await read(0)).rows * SAMPLE_BYTES) / data.size : MOST_ROWS;
  const reply = await read(Math.round(Math.max(FEWEST_ROWS, Math.min(fitting, MOST_ROWS))));
  const columns = withLabels(reply.columns);

  // A model's columns need names of their own, so the service chooses none while two share one. The first stays.
  const exclude = repeats(columns);
  if (exclude.length > 0 && !columns.some((column) => column.used)) {
    /** @type {TableReply} */
    const narrowed = await client.json("v1/table", { ...parts, exclude, max_rows: 0 }, { signal });
    for (const column of columns) column.used = narrowed.columns[column.index].used;
  }
  return { source, parts, rows: reply.rows, columns, sample: rowsOf(reply), warnings: reply.warnings };
}

/**
 * Particular rows, which a sample may lack.
 * @param {Client} client
 * @param {Table} table
 * @param {number[]} indexes
 * @param {AbortSignal} signal
 * @returns {Promise<Row[]>}
 */
export async function fetchRows(client, table, indexes, signal) {
  if (indexes.length === 0 || table.sample.length === table.rows) return indexes.map((index) => table.sample[index]);
  return rowsOf(await client.json("v1/table", { ...table.parts, row_indexes: indexes }, { signal }));
}

/**
 * Whether a column is text with a few values that repeat, as far as the sample shows.
 * @param {Table} table
 * @param {Column} column
 */
export function isCategory({ sample }, { type, index }) {
  if (type !== "text") return false;
  const texts = sample.map(({ cells }) => cells[index]).filter((cell) => cell !== null);
  const levels = new Set(texts).size;
  return levels > 1 && levels <= Math.min(MOST_LEVELS, texts.length / 2);
}

/**
 * A column's numbers, with NaN for a cell that has none.
 * @param {Row[]} rows
 * @param {Column} column
 */
export function numbersOf(rows, column) {
  return rows.map(({ cells }) => cells[column.index]).map((cell) => (typeof cell === "number" ? cell : NaN));
}
