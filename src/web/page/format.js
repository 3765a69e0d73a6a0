// Numbers and names as people read them.

const LOCALE = "en";

/**
 * @param {number} value
 * @param {number} decimals
 * @returns {string}
 */
export function fixed(value, decimals) {
  if (Math.abs(value) >= 1e15) return significant(value);
  // Adding 0 after rounding turns −0 into 0.
  const rounded = Number(value.toFixed(decimals)) + 0;
  return withMinus(
    rounded.toLocaleString(LOCALE, { minimumFractionDigits: decimals, maximumFractionDigits: decimals }),
  );
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function significant(value, digits = 4) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return withMinus(Number(value.toPrecision(digits)).toExponential());
  if (size >= 10 ** digits) return fixed(value, 0);
  return withMinus((value + 0).toLocaleString(LOCALE, { maximumSignificantDigits: digits }));
}

/**
 * A value to the place of its spread's third digit, so that timestamps and microns both show what matters.
 * @param {number} value
 * @param {number} spread
 */
export function toPrecisionOf(value, spread) {
  const decimals = 2 - Math.floor(Math.log10(spread));
  return decimals > 8 ? significant(value) : fixed(value, Math.max(decimals, 0));
}

/**
 * @param {number} share
 * @param {number} [decimals]
 */
export function percent(share, decimals = 0) {
  return `${fixed(100 * share, decimals)}%`;
}

/** @param {import("../service/types.js").Cell} cell */
export function cellText(cell) {
  return typeof cell === "number" ? withMinus(String(cell)) : (cell ?? "–");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A name cut to a length that fits on a chart. It keeps both ends, since long names often begin alike.
 * @param {string} name
 */
export function shortened(name) {
  const letters = [...name];
  return letters.length > 40 ? `${letters.slice(0, 19).join("")}…${letters.slice(-20).join("")}` : name;
}

/** @param {string} text */
function withMinus(text) {
  return text.replaceAll("-", "−");
}
