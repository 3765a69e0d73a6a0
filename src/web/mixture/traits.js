// What sets each group of a profile apart. A trait is a numeric column's mean, or the share of one level of a category.

/** @import {Profile} from "../service/types.js" */

/**
 * @typedef {object} Trait
 * @property {string} name The column's key in the profile.
 * @property {string} [level]
 * @property {number[]} values By group. NaN where a group has no cell in the column.
 * @property {number[]} standings The same, in standard deviations of all rows from their mean.
 */

/** A trait is named if a group is this many standard deviations from the other rows: Cohen's medium effect. */
const LEAST_EFFECT = 0.5;
const MOST_TRAITS = 3;

/**
 * The mean of a figure over the groups, by their shares.
 * @param {Profile[]} profile
 * @param {number[]} values
 * @param {number} [without] A group to leave out.
 */
export function pooled(profile, values, without) {
  const groups = [...profile.keys()].filter((group) => group !== without && Number.isFinite(values[group]));
  const weight = groups.reduce((sum, group) => sum + profile[group].share, 0);
  return groups.reduce((sum, group) => sum + profile[group].share * values[group], 0) / weight;
}

/**
 * @param {Profile[]} profile
 * @param {string} name
 * @param {string} [level]
 * @returns {Trait}
 */
function traitOf(profile, name, level) {
  const figures = profile.map(({ columns }) => columns[name]);
  const values = figures.map(({ mean, levels }) => (level === undefined ? mean : levels?.[level]) ?? NaN);
  const overall = pooled(profile, values);
  const squares = values.map((value, group) => {
    const within = level === undefined ? (figures[group].sd ?? NaN) ** 2 : value * (1 - value);
    return within + (value - overall) ** 2;
  });
  const deviation = Math.sqrt(pooled(profile, squares));
  return { name, level, values, standings: values.map((value) => (value - overall) / deviation) };
}

/**
 * A group's most distinctive traits. A category's is the level that the group has most in excess.
 * @param {Profile[]} profile
 * @param {number} group
 */
export function traitsOf(profile, group) {
  const { columns, distinctive, share } = profile[group];
  const least = share * (1 - share) * LEAST_EFFECT ** 2;
  const names = distinctive.slice(0, MOST_TRAITS).filter((name) => columns[name].separation >= least);
  return names.map((name) => {
    const levels = Object.keys(columns[name].levels ?? {}).map((level) => traitOf(profile, name, level));
    const excess = (/** @type {Trait} */ { values }) => values[group] - pooled(profile, values);
    return levels.length > 0 ? levels.reduce((a, b) => (excess(b) > excess(a) ? b : a)) : traitOf(profile, name);
  });
}
