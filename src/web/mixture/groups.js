// What a mixture's groups are: each in words, a chart of their traits, and on request how stable they are.
import { groupColour } from "../charts/colours.js";
import { make } from "../page/dom.js";
import { counted, percent, shortened, toPrecisionOf } from "../page/format.js";
import { keyed, showLead } from "../page/result.js";
import { offerStability } from "./stability.js";
import { pooled, traitsOf } from "./traits.js";

/** @import {Job} from "../page/job.js" */
/** @import {Profile} from "../service/types.js" */
/** @import {Trait} from "./traits.js" */

/** Cohen's small effect, in standard deviations. */
const SMALL_EFFECT = 0.2;
const MOST_CHART_ROWS = 8;
/** The chart spans this many standard deviations to each side. A group further out is drawn at the end. */
const CHART_REACH = 3;
/** The groups' marks step down a track by this much in all, so that one does not hide another. */
const STAGGER_PX = 10;

/**
 * @param {Job} job
 * @param {Trait} trait
 */
function labelOf({ table }, { name, level }) {
  const label = shortened(table.columns[0].name === null ? `column ${name}` : name);
  return level === undefined ? label : `${label} = ${shortened(level)}`;
}

/**
 * @param {Trait} trait
 * @param {number} value
 */
function valueText({ level, values }, value) {
  const known = values.filter(Number.isFinite);
  return level === undefined ? toPrecisionOf(value, Math.max(...known) - Math.min(...known)) : percent(value);
}

/**
 * @param {Trait} trait
 * @param {number} group
 */
function sideOf({ standings }, group) {
  const own = standings[group];
  const between = standings.some((other) => other < own) && standings.some((other) => other > own);
  return between && Math.abs(own) < SMALL_EFFECT ? "middling" : own > 0 ? "high" : "low";
}

/**
 * @param {Job} job
 * @param {Profile[]} profile
 * @param {number} group
 * @param {Trait[]} traits
 */
function groupInWords(job, profile, group, traits) {
  const phrases = traits.map((trait) => {
    const [own, rest] = [trait.values[group], pooled(profile, trait.values, group)];
    const side = trait.level === undefined ? `${sideOf(trait, group)} ` : "";
    const figures = make("small", {}, `${side ? "" : "in "}${valueText(trait, own)} against ${valueText(trait, rest)}`);
    return make("li", {}, `${side}${labelOf(job, trait)} `, figures);
  });
  const size = make("small", {}, ` ${counted(profile[group].rows, "row")}, ${percent(profile[group].share)}`);
  const plain = make("li", {}, profile.length > 1 ? "no one column sets it apart" : "all of the rows");
  const list = make("ul", {}, ...(phrases.length > 0 ? phrases : [plain]));
  return make("div", {}, make("h4", {}, keyed(`Group ${group}`, group), size), list);
}

/**
 * @param {Job} job
 * @param {Trait} trait
 */
function chartRow(job, trait) {
  const marks = trait.standings.flatMap((standing, group) => {
    if (!Number.isFinite(standing)) return [];
    const mark = make("span", { title: `Group ${group}: ${valueText(trait, trait.values[group])}` }, String(group));
    mark.style.left = `${50 + 50 * Math.max(-1, Math.min(standing / CHART_REACH, 1))}%`;
    mark.style.top = `${(STAGGER_PX * group) / Math.max(trait.values.length - 1, 1)}px`;
    mark.style.borderColor = groupColour(group);
    return [mark];
  });
  return [make("span", {}, labelOf(job, trait)), make("div", { className: "track" }, ...marks)];
}

/**
 * @param {Job} job
 * @param {Profile[]} profile
 * @param {Trait[][]} traits By group, the most distinctive first.
 */
function profileChart(job, profile, traits) {
  const byRank = traits.flatMap((own) => [...own.entries()]).sort(([a], [b]) => a - b);
  // A category of two levels needs one row, since the other would be its mirror image.
  const keyOf = (/** @type {Trait} */ { name, level }) =>
    JSON.stringify([name, Object.keys(profile[0].columns[name].levels ?? {}).length > 2 && level]);
  const distinct = new Map(byRank.map(([, trait]) => [keyOf(trait), trait]));
  const rows = [...distinct.values()].slice(0, MOST_CHART_ROWS).flatMap((trait) => chartRow(job, trait));
  const ticks = [`−${CHART_REACH} SD`, "all rows", `+${CHART_REACH} SD`].map((text) => make("small", {}, text));
  const ariaLabel = "Each group’s mean against that of all rows, for the traits that are listed";
  const axis = [make("span"), make("div", { className: "ticks" }, ...ticks)];
  return rows.length > 0 ? [make("div", { id: "profile", role: "img", ariaLabel }, ...rows, ...axis)] : [];
}

/**
 * @param {Job} job
 * @param {Profile[]} profile
 * @param {AbortSignal} signal
 */
export function showGroups(job, profile, signal) {
  const traits = profile.map((_, group) => traitsOf(profile, group));
  const groups = traits.map((own, group) => groupInWords(job, profile, group, own));
  const remark = profile.length > 1 ? "each against the other rows" : "";
  showLead("The groups", remark, [make("div", { id: "groups" }, ...groups), ...profileChart(job, profile, traits)]);
  offerStability(job, groups, signal);
}
