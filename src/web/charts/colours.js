// The style sheet's colours for the canvas, and blends of the groups' colours.

/** @typedef {[number, number, number]} Rgb */

const SCHEME = matchMedia("(prefers-color-scheme: dark)");

function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const channels = (/** @type {string} */ hex) =>
    /** @type {Rgb} */ ([1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const groups = read("groups").split(/\s+/).map(channels);
  // The legend and the tables take each group's colour from a property of its own, and so follow the scheme unaided.
  groups.forEach((rgb, group) => document.documentElement.style.setProperty(`--group-${group}`, css(rgb)));
  return { groups, ink: read("ink"), soft: read("soft"), line: read("line"), edge: read("edge"), card: read("card") };
}

/** Always the present scheme's. */
export const palette = readPalette();
SCHEME.addEventListener("change", () => Object.assign(palette, readPalette()));

/** @param {() => void} listener Called once `palette` has changed between light and dark. */
export function onSchemeChange(listener) {
  SCHEME.addEventListener("change", listener);
}

/**
 * @param {Rgb} rgb
 * @param {number} [opacity]
 */
export function css([red, green, blue], opacity = 1) {
  return `rgba(${red}, ${green}, ${blue}, ${opacity})`;
}

/**
 * Colours repeat after eight groups, which is why groups also carry a number or a shape.
 * @param {number} group
 * @param {number} [opacity]
 */
export function groupPaint(group, opacity) {
  return css(palette.groups[group % palette.groups.length], opacity);
}

/**
 * The same colour, for an element's style.
 * @param {number} group
 */
export function groupColour(group) {
  return `var(--group-${group % palette.groups.length})`;
}

/**
 * The groups' colours, mixed in the given shares.
 * @param {number[]} shares
 * @returns {Rgb}
 */
export function blend(shares) {
  const mixed = (/** @type {number} */ channel) =>
    Math.round(
      shares.reduce((sum, share, group) => sum + share * palette.groups[group % palette.groups.length][channel], 0),
    );
  return [mixed(0), mixed(1), mixed(2)];
}
