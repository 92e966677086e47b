// The page's end of the worker. Runs take turns. Only ending the worker can stop a loop, since a
// static site cannot share memory with it; the next one then starts from the browser's cache.
import { facts, inSite } from "./page.js";

const waiting = [];
const watchers = new Set();
let worker = null;
let isReady = false;
let progress = 0;
let running = null;

const handlers = {
  progress(share) {
    progress = Math.min(share, 1);
  },
  ready() {
    isReady = true;
  },
  printed(text) {
    running?.onPrint(text);
  },
  entered(name) {
    running.inside = name;
  },
  replied(reply) {
    finish({ end: "replied", reply });
  },
  failed() {
    if (running) {
      finish({ end: "crashed" });
      restart();
    } else {
      discard();
      waiting.splice(0).forEach((each) => each.resolve({ end: "not loaded" }));
    }
  },
};

export function start() {
  if (worker) return;
  const { folder, archives, script, bytes } = facts.python;
  const started = new Worker(inSite(`${folder}worker.js`), { type: "module" });
  const hear = ({ event, value }) => {
    if (worker !== started) return;
    handlers[event](value);
    if (event !== "printed") advance();
  };
  worker = started;
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = () => hear({ event: "failed" });
  worker.postMessage({ folder: inSite(folder), archives: archives.map(inSite), script: inSite(script), bytes });
  advance();
}

/** Resolves to { end }, which says how the run ended, with a `reply` or the answer it was `inside`. */
export function run(request, onPrint) {
  return new Promise((resolve) => {
    waiting.push({ request, onPrint, resolve });
    start();
    advance();
  });
}

/** Calls off this question's run. If that is waiting for another, it is the other that is stuck. */
export function stop(name) {
  if (running) {
    finish({ end: "stopped", inside: running.inside });
    restart();
  } else {
    const place = waiting.findIndex(({ request }) => request.name === name);
    if (place >= 0) waiting.splice(place, 1)[0].resolve({ end: "called off" });
  }
  advance();
}

export const state = () => ({ isLoading: Boolean(worker) && !isReady, progress, running: running?.request.name });

export const watch = (watcher) => watchers.add(watcher);

function advance() {
  if (isReady && !running && waiting.length) {
    running = waiting.shift();
    worker.postMessage(running.request);
  }
  watchers.forEach((watcher) => watcher());
}

function finish(result) {
  running.resolve(result);
  running = null;
}

function discard() {
  worker.terminate();
  worker = null;
  isReady = false;
  progress = 0;
}

function restart() {
  discard();
  start();
}
