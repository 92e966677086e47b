// The line under an editor that says what Python is doing, or how its last run ended.
import { create } from "../create.js";
import { withCode } from "./page.js";
import * as python from "./python.js";

const PATIENCE = 4000;
const NOTHING_PRINTED = "It ran, and printed nothing. To see a value, put it on the last line.";
const ENDS = {
  "called off": "Stopped.",
  "not loaded": "Python could not be loaded. Your code is kept. Check the connection and press again, or reload the page.",
  crashed: "Python broke down, perhaps for lack of memory, and is starting again. Your code is kept.",
};

function describe({ end, reply, inside }, name, isSilent) {
  if (reply) return reply.advice ?? (isSilent ? NOTHING_PRINTED : "");
  const where = inside && inside !== name ? ` in your answer \`${inside}\`, which this one uses` : "";
  return ENDS[end] ?? `Stopped${where}. Your code is kept. Look for a loop that never ends.`;
}

export class Activity {
  static lastUsed = null;
  isBusy = false;
  #isSlow = false;
  #timer = null;
  #outcome = "";
  #shown = "";
  #bar = create("progress", { ariaHidden: "true" });

  constructor(box, name) {
    Object.assign(this, { box, name });
    python.watch(() => this.#show());
  }

  /** The student is at this question, so it is here that loading is shown. */
  attend() {
    Activity.lastUsed = this;
    this.#outcome = "";
    this.#show();
  }

  begin() {
    this.isBusy = true;
    this.#isSlow = false;
    this.#timer = setTimeout(() => {
      this.#isSlow = true;
      this.#show();
    }, PATIENCE);
    this.attend();
  }

  finish(result, isSilent) {
    clearTimeout(this.#timer);
    this.isBusy = false;
    this.#outcome = describe(result, this.name, isSilent);
    this.#show();
  }

  #show() {
    const { isLoading, progress, running } = python.state();
    const showsLoading = isLoading && !this.#outcome && (this.isBusy || Activity.lastUsed === this);
    const loading = progress < 1 ? "Loading Python…" : "Starting Python…";
    const words = showsLoading ? loading : this.isBusy ? this.#working(running) : this.#outcome;
    const line = this.box.querySelector(".activity");
    if (this.#shown !== words) line.replaceChildren(...withCode(words), showsLoading ? this.#bar : "");
    this.#shown = words;
    this.#bar.value = progress;
    this.box.classList.toggle("busy", this.isBusy);
  }

  #working(running) {
    if (running && running !== this.name) return `Waiting for \`${running}\`, which is still running. Stop ends it.`;
    return this.#isSlow ? "Still running. If a loop never ends, press Stop." : "Running…";
  }
}
