// How often each group is found again when the rows are resampled.
import { byId, make } from "../page/dom.js";
import { fixed } from "../page/format.js";
import { fit } from "../page/job.js";
import { runTask } from "../page/task.js";

/** @import {Job} from "../page/job.js" */

const REPLICATES = 100;

/**
 * Words for a mean Jaccard overlap, at the thresholds that Hennig gives for his clusterboot.
 * @param {number | null} overlap
 */
function verdictOn(overlap) {
  if (overlap === null) return "stability unknown";
  const words = overlap >= 0.75 ? "stable" : overlap >= 0.6 ? "uncertain" : "unstable";
  return `${words}: ${fixed(overlap, 2)} overlap on resampling`;
}

/**
 * The same request gives the same groups, so it is made again with a bootstrap.
 * @param {Job} job
 * @param {HTMLElement[]} groups Where each group is described.
 * @param {AbortSignal} signal Ends the offer.
 */
export function offerStability(job, groups, signal) {
  const button = byId("check-stability");
  button.hidden = groups.length < 2;
  /** @param {import("../page/task.js").Task} task */
  async function check(task) {
    /** @type {{uncertainty: {stability: (number | null)[]}}} */
    const { uncertainty } = await fit(
      { ...job, options: { ...job.options, include: "", bootstrap: REPLICATES } },
      task,
    );
    groups.forEach((group, place) => {
      group.querySelector(".stability")?.remove();
      group.append(make("p", { className: "stability", role: "status" }, verdictOn(uncertainty.stability[place])));
    });
  }
  button.addEventListener("click", () => runTask(check, "stability"), { signal });
}
