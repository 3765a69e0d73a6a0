// The slider and the play button that move through a fit's iterations.
import { byId } from "../page/dom.js";

/** A run plays in about this long, within the limits on a frame. A very long one skips iterations to do so. */
const RUN_MS = 6000;
const SHORTEST_FRAME_MS = 60;
const LONGEST_FRAME_MS = 500;

export class Player {
  #slider = byId("iteration", HTMLInputElement);
  /** Stands for the run that is playing. @type {object | undefined} */
  #playing;
  #draw;
  #signal;

  /**
   * Starts at the last iteration.
   * @param {number} last
   * @param {() => Promise<boolean>} draw Draws `iteration`, and tells whether it could.
   * @param {AbortSignal} signal
   */
  constructor(last, draw, signal) {
    this.last = last;
    this.#draw = draw;
    this.#signal = signal;
    this.#slider.max = String(last);
    this.#moveTo(last);
    this.#setPlaying(undefined);
    byId("player").hidden = last === 0;
    this.#slider.addEventListener("input", () => this.seek(this.iteration), { signal });
    byId("play").addEventListener("click", () => (this.#playing ? this.#setPlaying(undefined) : this.play()), {
      signal,
    });
  }

  get iteration() {
    return this.#slider.valueAsNumber;
  }

  /** @param {number} iteration */
  seek(iteration) {
    this.#setPlaying(undefined);
    this.#moveTo(iteration);
    this.#draw();
  }

  /** Plays on from where it is, or from the start if it is at the end. */
  async play() {
    const run = {};
    const frameMs = Math.max(SHORTEST_FRAME_MS, Math.min(RUN_MS / this.last, LONGEST_FRAME_MS));
    const stride = Math.max(1, Math.floor((this.last * frameMs) / RUN_MS));
    this.#setPlaying(run);
    for (let next = this.iteration % this.last; ; next = Math.min(next + stride, this.last)) {
      this.#moveTo(next);
      const pause = new Promise((resolve) => setTimeout(resolve, next === 0 ? LONGEST_FRAME_MS : frameMs));
      const [drawn] = await Promise.all([this.#draw(), pause]);
      if (this.#playing !== run || this.#signal.aborted) return;
      if (!drawn || next === this.last) return this.#setPlaying(undefined);
    }
  }

  /** @param {number} iteration */
  #moveTo(iteration) {
    this.#slider.valueAsNumber = iteration;
    byId("iteration-text").textContent = `Iteration ${iteration} of ${this.last}`;
  }

  /** @param {object | undefined} run */
  #setPlaying(run) {
    this.#playing = run;
    byId("play").textContent = run ? "Pause" : "Play";
  }
}
