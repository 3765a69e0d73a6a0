// Finding and making elements. Strings only ever become text nodes here, so a user's names and cells cannot be markup.
import { shortened } from "./format.js";

/** @typedef {Node | string} Content */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks the element #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Gives a select an option for each label, whose value is its place in the list.
 * @param {HTMLSelectElement} select
 * @param {string[]} labels
 * @param {number} chosen
 */
export function fillSelect(select, labels, chosen) {
  select.replaceChildren(...labels.map((label, place) => new Option(label, String(place))));
  select.selectedIndex = chosen;
}

/** A table is for reading, and more columns than this would only slow the page. */
export const MOST_TABLE_COLUMNS = 40;

/**
 * @param {string[]} heads
 * @param {Content[][]} rows The first cell of each is its heading.
 */
export function makeTable(heads, rows) {
  const head = make("tr", {}, ...heads.map((text) => make("th", { scope: "col", title: text }, shortened(text))));
  const body = rows.map(([first, ...rest]) =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell))),
  );
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}
