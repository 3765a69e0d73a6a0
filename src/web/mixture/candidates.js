// The criterion of each candidate that a search tried, as a chart to click and as a list for the keyboard.
import { curve, drawChart } from "../charts/chart.js";
import { groupPaint, palette } from "../charts/colours.js";
import { rangeOf } from "../charts/range.js";
import { byId, fillSelect } from "../page/dom.js";
import { counted, fixed } from "../page/format.js";

/** @import {Candidate, Criterion, MixtureFit} from "../service/types.js" */

/**
 * @param {Candidate} candidate
 * @param {MixtureFit} fit
 */
export function isCandidateOf(candidate, fit) {
  const sameStructure = fit.method === "automatic" || candidate.covariance === fit.model.covariance;
  return candidate.components === fit.components && sameStructure;
}

/**
 * @param {Candidate} candidate
 * @param {MixtureFit} search
 */
function describe(candidate, search) {
  const score = candidate.error ?? fixed(candidate.score ?? NaN, 1);
  const remark = isCandidateOf(candidate, search) ? " (best)" : candidate.doubtful ? " (has a spike)" : "";
  return `${counted(candidate.components, "component")}, ${candidate.covariance}: ${score}${remark}`;
}

/**
 * Each structure has a line. Fourteen colours could not be told apart, so only the one on show is coloured.
 * @param {Candidate[]} line
 * @param {MixtureFit} shown
 */
function seriesOf(line, shown) {
  const current = shown.method === "automatic" || line[0].covariance === shown.model.covariance;
  const colour = () => (current ? groupPaint(0) : palette.edge);
  const fill = (/** @type {Candidate | undefined} */ each) =>
    each && isCandidateOf(each, shown) ? palette.ink : each?.doubtful ? palette.card : colour();
  const points = line.map((each) => ({ x: each.components, y: each.score ?? NaN }));
  return curve(points, colour, {
    order: current ? 0 : 1,
    borderWidth: current ? 2 : 1,
    pointRadius: line.map((each) => (isCandidateOf(each, shown) ? 5.5 : current ? 3 : 2)),
    pointHoverRadius: 6,
    pointBorderWidth: 1,
    pointBackgroundColor: ({ dataIndex }) => fill(line[dataIndex]),
  });
}

/**
 * @param {MixtureFit} search
 * @param {MixtureFit} shown
 * @param {Criterion} criterion
 * @param {(candidate: Candidate) => void} onPick
 * @param {AbortSignal} signal
 */
export function showCandidates(search, shown, criterion, onPick, signal) {
  if (search.candidates.length < 2) return;
  // An automatic search tries each count in more than one way, and the best of those stands for it.
  const all = [...search.candidates]
    .sort((a, b) => a.components - b.components || (a.score ?? Infinity) - (b.score ?? Infinity))
    .filter((each, at, sorted) => search.method !== "automatic" || sorted[at - 1]?.components !== each.components);
  const scored = all.filter((each) => !each.error);
  const structures = [...new Set(scored.map((each) => each.covariance))];
  const lines = structures.map((structure) => scored.filter((each) => each.covariance === structure));
  // The axis fits the line on show and the winner, since the poorest structures would flatten both.
  const ownLine = scored.filter((each) => each.covariance === shown.model.covariance);
  const inView = ownLine.length > 1 ? ownLine : scored;
  const scores = [Math.min(...scored.map((each) => each.score ?? NaN)), ...inView.map((each) => each.score ?? NaN)];
  const name = search.method === "automatic" ? "Score" : criterion.toUpperCase();
  byId("candidates-card").hidden = false;
  byId("candidates-title").textContent = `${name} by components`;
  byId("candidates").ariaLabel = `${name} of ${counted(scored.length, "candidate")}, which the list below also gives`;

  drawChart("candidates", {
    x: { ...rangeOf(scored.map((each) => each.components)), whole: true },
    y: rangeOf(scores, 0.1),
    series: lines.map((line) => seriesOf(line, shown)),
    tooltip: (series, index) => [describe(lines[series][index], search)],
    onPick: (series, index) => onPick(lines[series][index]),
  });

  const list = byId("candidate", HTMLSelectElement);
  const labels = all.map((each) => describe(each, search));
  fillSelect(
    list,
    labels,
    all.findIndex((each) => isCandidateOf(each, shown)),
  );
  all.forEach((each, place) => (list.options[place].disabled = Boolean(each.error)));
  list.addEventListener("change", () => onPick(all[list.selectedIndex]), { signal });
}
