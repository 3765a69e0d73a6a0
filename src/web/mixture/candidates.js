// The candidates that a search tried, as a chart to click and as a table from the best to the worst.
import { curve, drawChart } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { rangeOf } from "../charts/range.js";
import { byId, make, makeTable } from "../page/dom.js";
import { counted, fixed } from "../page/format.js";

/** @import {Candidate, MixtureFit} from "../service/types.js" */

/** What each structure lets the components' ellipses do. @type {Record<string, string>} */
const STRUCTURES = {
  full: "each its own ellipse",
  tied: "one ellipse for all",
  diag: "each its own, along the axes",
  spherical: "round, of any size",
  EII: "round, of one size",
  EEI: "one for all, along the axes",
  VEI: "one shape, along the axes",
  EVI: "one size, along the axes",
  VEE: "one shape and direction",
  EVE: "one size and direction",
  VVE: "one direction",
  EEV: "one size and shape",
  VEV: "one shape",
  EVV: "one size",
};
const POOLINGS = { diagonal: "pooled toward the axes", full: "pooled toward one ellipse" };

/** @param {Candidate} candidate */
const scoreOf = (candidate) => candidate.score ?? Infinity;

/** @param {Candidate} candidate */
const lineOf = (candidate) => `${candidate.covariance} ${candidate.pooling}`;

/**
 * The candidates from the best to the worst, and then those that failed.
 * @param {MixtureFit} search
 */
export function ranked(search) {
  return [...search.candidates].sort((a, b) => scoreOf(a) - scoreOf(b) || 0);
}

/** @param {Candidate} candidate */
function structureOf({ covariance, pooling }) {
  return pooling ? POOLINGS[pooling] : `${covariance}: ${STRUCTURES[covariance]}`;
}

/** @param {Candidate} candidate */
function remarkOn({ error, doubtful, refined }) {
  return error ?? (doubtful ? "doubtful" : refined ? "" : "only surveyed");
}

/**
 * Each structure has a line. Fourteen colours could not be told apart, so only the one on show is coloured.
 * @param {Candidate[]} line
 * @param {Candidate} shown
 */
function seriesOf(line, shown) {
  const current = line.includes(shown);
  const colour = () => (current ? groupPaint(0) : palette.edge);
  const fill = (/** @type {Candidate | undefined} */ each) =>
    each === shown ? palette.ink : each?.doubtful ? palette.card : colour();
  const points = line.map((each) => ({ x: each.components, y: scoreOf(each) }));
  return curve(points, colour, {
    order: current ? 0 : 1,
    borderWidth: current ? 2 : 1,
    pointRadius: line.map((each) => (each === shown ? 5.5 : current ? 3 : 2)),
    pointHoverRadius: 6,
    pointBorderWidth: 1,
    pointBackgroundColor: ({ dataIndex }) => fill(line[dataIndex]),
  });
}

/**
 * @param {Candidate[]} all Ranked.
 * @param {Candidate} shown
 * @param {(candidate: Candidate) => void} onPick
 */
function drawScores(all, shown, onPick) {
  const scored = all.filter((each) => !each.error).sort((a, b) => a.components - b.components);
  const lines = [...new Set(scored.map(lineOf))].map((name) => scored.filter((each) => lineOf(each) === name));
  // The axis fits the line on show and the winner, since the poorest structures would flatten both.
  const ownLine = scored.filter((each) => lineOf(each) === lineOf(shown));
  const inView = [all[0], ...(ownLine.length > 1 ? ownLine : scored)];
  /** @param {Candidate} each */
  const describe = (each) => [
    `${counted(each.components, "component")}: ${fixed(scoreOf(each), 1)}`,
    structureOf(each),
  ];
  drawChart("candidates", {
    x: { ...rangeOf(scored.map((each) => each.components)), whole: true },
    y: rangeOf(inView.map(scoreOf), 0.1),
    series: lines.map((line) => seriesOf(line, shown)),
    tooltip: (series, index) => describe(lines[series][index]),
    onPick: all[0].model && ((series, index) => onPick(lines[series][index])),
  });
}

/**
 * @param {Candidate[]} all Ranked.
 * @param {Candidate} shown
 * @param {string} name Of the score.
 * @param {(candidate: Candidate) => void} onPick
 */
export function showCandidates(all, shown, name, onPick) {
  if (all.length < 2) return;
  byId("candidates-card").hidden = false;
  byId("candidates-title").textContent = `${name} by components`;
  byId("candidates").ariaLabel = `${name} of ${counted(all.length, "candidate")}, which the table below also gives`;
  drawScores(all, shown, onPick);

  const buttons = all.map((each) => {
    const ariaLabel = `Show ${counted(each.components, "component")}, ${structureOf(each)}`;
    const state = { ariaLabel, disabled: !each.model, ariaCurrent: String(each === shown) };
    return make("button", { type: "button", onclick: () => onPick(each), ...state }, String(each.components));
  });
  const rows = all.map((each, place) => [
    buttons[place],
    make("span", {}, structureOf(each), make("small", {}, remarkOn(each))),
    each.error ? "–" : fixed(scoreOf(each), 1),
  ]);
  const list = byId("candidate-list");
  const focused = list.contains(document.activeElement);
  list.replaceChildren(makeTable(["Count", "Covariance", name], rows));
  if (focused) buttons[all.indexOf(shown)].focus({ preventScroll: true });
}
