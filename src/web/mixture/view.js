// A fitted mixture on show: the picture, the parameters and the history, all at the iteration that the player is on.
import { drawHistory } from "../charts/history.js";
import { MOST_COMPARED_COLUMNS, MOST_TRACED_COLUMNS } from "../input/options.js";
import { byId } from "../page/dom.js";
import { counted, fixed } from "../page/format.js";
import { addNotice } from "../page/notices.js";
import {
  describePicture,
  earlierAxes,
  keyed,
  markOutdated,
  offerAxes,
  openResult,
  pictureDrawer,
  setFact,
  showLead,
} from "../page/result.js";
import { ranked, showCandidates } from "./candidates.js";
import { densityPicture } from "./density.js";
import { showGroups } from "./groups.js";
import { offerOutliers } from "./outliers.js";
import { showParameters } from "./parameters.js";
import { clearestAxes } from "./plane.js";
import { Player } from "./player.js";
import { scatterPicture } from "./scatter.js";
import { continuousColumns } from "./spread.js";

/** @import {Job} from "../page/job.js" */
/** @import {Candidate, Criterion, Mixture, MixtureFit} from "../service/types.js" */

/** @typedef {{title: string, caption: string, show: (model: Mixture) => Promise<void>}} Picture */

/**
 * @typedef {object} Search What lasts while the user looks at one candidate after another.
 * @property {Job} job
 * @property {MixtureFit} best
 * @property {Candidate[]} candidates From the best to the worst.
 * @property {{x: number, y: number}} axes Places among the continuous columns. A `y` beyond them stands for the density.
 */

/**
 * Draws the picture and all that follows the player.
 * @param {Search} search
 * @param {{model: Mixture} & Partial<MixtureFit>} result Only the best candidate has a history.
 * @param {AbortSignal} signal
 */
async function showIterations({ job, axes }, result, signal) {
  const labels = job.inputs.map((column) => column.label);
  const models = result.trace ?? [result.model];
  const history = result.log_likelihood_history;
  const continuous = continuousColumns(result.model);
  const drawnColumns = () => [axes.x, axes.y].flatMap((place) => continuous[place] ?? []);
  byId("picture-card").hidden = continuous.length === 0;
  const legend = () => result.model.weights.map((_, component) => keyed(String(component), component));
  /** @type {Picture | undefined} */
  let picture;

  function newPicture() {
    const columns = drawnColumns();
    const made =
      columns.length === 2
        ? scatterPicture(job, result.model, columns, signal)
        : densityPicture(job, result.model, columns[0], signal);
    const untraced = history && !result.trace ? ` Iterations replay with up to ${MOST_TRACED_COLUMNS} columns.` : "";
    describePicture(job, made.title, made.caption + untraced, [new Text("Components"), ...legend()]);
    return made;
  }

  const draw = pictureDrawer(async () => {
    const { iteration, last } = player;
    if (continuous.length > 0) await (picture ??= newPicture()).show(models[iteration]);
    showParameters(models[iteration], labels, drawnColumns(), iteration < last ? ` at iteration ${iteration}` : "");
    if (!result.trace || !history) return;
    markHistory?.(iteration);
    setFact("Log-likelihood", fixed(history[iteration], 2));
  }, signal);
  const player = new Player(models.length - 1, draw, signal);
  const markHistory = history && drawHistory("Log-likelihood", history, result.trace && ((at) => player.seek(at)));

  function changeAxes() {
    picture = undefined;
    draw();
  }
  const names = continuous.map((column) => labels[column]);
  if (names.length > 1) offerAxes(job, names, [...names, "(density)"], changeAxes, signal, axes);
  await draw();
  // A run from a chosen start is there to be watched.
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (job.options.init && player.last > 0 && !calm && !signal.aborted) player.play();
}

/**
 * @param {Search} search
 * @param {Candidate} candidate
 */
function showCandidate(search, candidate) {
  const { job, best, candidates } = search;
  const isBest = candidate === candidates[0];
  const result = isBest ? best : { ...candidate, model: candidate.model ?? best.model, rows: best.rows, warnings: [] };
  const automatic = best.method === "automatic";
  const title = counted(result.components, "component") + (automatic ? "" : `, ${candidate.covariance} covariance`);
  const criterion = /** @type {Criterion} */ (job.options.criterion ?? "bic");
  const signal = openResult(job, result, title, {
    "Log-likelihood": fixed(result.log_likelihood ?? NaN, 2),
    [criterion.toUpperCase()]: fixed(result[criterion] ?? NaN, 2),
  });

  if (isBest) showGroups(job, best.profile, signal);
  else showLead("Not the best candidate", "to have its groups described, fit with its count under Components", []);
  showCandidates(candidates, candidate, automatic ? "Score" : criterion.toUpperCase(), (next) => {
    const outdated = byId("result").classList.contains("outdated");
    showCandidate(search, next);
    if (outdated) markOutdated();
  });
  if (candidates.length > 1 && !candidate.model) {
    const text = `Candidates open with up to ${MOST_COMPARED_COLUMNS} columns. To see one, fit with its count.`;
    addNotice("note", "result", text, ["candidates"]);
  }
  offerOutliers(job, result.model, signal);
  return showIterations(search, result, signal);
}

/**
 * @param {Job} job
 * @param {MixtureFit} best
 */
export function showMixture(job, best) {
  const labels = continuousColumns(best.model).map((column) => job.inputs[column].label);
  const axes = earlierAxes(job, labels, labels.length + 1) ?? clearestAxes(best.model);
  const candidates = ranked(best);
  return showCandidate({ job, best, candidates, axes }, candidates[0]);
}
