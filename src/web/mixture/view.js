// A fitted mixture on show: the picture, the parameters and the history, all at the iteration that the player is on.
import { drawHistory } from "../charts/history.js";
import { MOST_TRACED_COLUMNS } from "../input/options.js";
import { byId } from "../page/dom.js";
import { counted, fixed } from "../page/format.js";
import { fit } from "../page/job.js";
import { addNotice } from "../page/notices.js";
import { describePicture, earlierAxes, keyed, offerAxes, openResult, pictureDrawer, setFact } from "../page/result.js";
import { runTask } from "../page/task.js";
import { isCandidateOf, showCandidates } from "./candidates.js";
import { densityPicture } from "./density.js";
import { showParameters } from "./parameters.js";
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
 * @property {Criterion} criterion
 * @property {{x: number, y: number}} axes Places among the continuous columns. A `y` beyond them stands for the density.
 */

/** Less than this between two values of a criterion is no difference to speak of. */
const SAME_SCORE = 0.5;

/**
 * Draws the picture and all that follows the player.
 * @param {Search} search
 * @param {MixtureFit} result
 * @param {AbortSignal} signal
 */
async function showIterations({ job, axes }, result, signal) {
  const labels = job.inputs.map((column) => column.label);
  const models = result.trace ?? [result.model];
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
    const untraced = result.trace ? "" : ` Iterations can be replayed with up to ${MOST_TRACED_COLUMNS} columns.`;
    describePicture(job, made.title, made.caption + untraced, [new Text("Components"), ...legend()]);
    return made;
  }

  const draw = pictureDrawer(async () => {
    const { iteration, last } = player;
    if (continuous.length > 0) await (picture ??= newPicture()).show(models[iteration]);
    showParameters(models[iteration], labels, drawnColumns(), iteration < last ? ` at iteration ${iteration}` : "");
    if (!result.trace) return;
    markHistory(iteration);
    setFact("Log-likelihood", fixed(result.log_likelihood_history[iteration], 2));
  }, signal);
  const player = new Player(models.length - 1, draw, signal);
  const markHistory = drawHistory(
    "Log-likelihood",
    result.log_likelihood_history,
    result.trace && ((at) => player.seek(at)),
  );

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
 * A search returns only its winner's model, so another candidate is fitted again by itself.
 * @param {Search} search
 * @param {Candidate} candidate
 */
function pickCandidate(search, candidate) {
  const { components } = candidate;
  const covariance = search.best.method === "automatic" ? undefined : candidate.covariance;
  runTask(async (task) => {
    if (isCandidateOf(candidate, search.best)) return showFit(search, search.job, search.best);
    const job = { ...search.job, options: { ...search.job.options, components, covariance } };
    /** @type {MixtureFit} */
    const result = await fit(job, task);
    const drawn = showFit(search, job, result);
    const scores = [Math.min(...result.candidates.map((each) => each.score ?? Infinity)), candidate.score ?? NaN];
    if (Math.abs(scores[0] - scores[1]) > SAME_SCORE) {
      const [now, then] = scores.map((score) => fixed(score, 1));
      const text = `Fitted by itself, this candidate reached ${now}. In the search it had ${then}.`;
      addNotice("note", "result", text, ["candidates"]);
    }
    await drawn;
  }, "candidates");
}

/**
 * @param {Search} search
 * @param {Job} job
 * @param {MixtureFit} result
 */
function showFit(search, job, result) {
  const { criterion, best } = search;
  const structure = result.method === "automatic" ? "" : `, ${result.model.covariance} covariance`;
  const title = counted(result.components, "component") + structure;
  const facts = {
    "Log-likelihood": fixed(result.log_likelihood, 2),
    [criterion.toUpperCase()]: fixed(result[criterion], 2),
  };
  const signal = openResult(job, result, title, facts);
  showCandidates(best, result, criterion, (candidate) => pickCandidate(search, candidate), signal);
  return showIterations(search, result, signal);
}

/**
 * @param {Job} job
 * @param {MixtureFit} result
 */
export function showMixture(job, result) {
  const criterion = /** @type {Criterion} */ (job.options.criterion ?? "bic");
  const labels = continuousColumns(result.model).map((column) => job.inputs[column].label);
  const axes = earlierAxes(job, labels, labels.length + 1) ?? { x: 0, y: 1 };
  return showFit({ job, best: result, criterion, axes }, job, result);
}
