// In a notebook, frames come from the kernel.
import { element } from "./basics.js";
import { play } from "./player.js";
import { boundedStore } from "./store.js";

const BATCH = 8;
const BATCHES_OUT = 2; // So that Python draws one while the other travels.
// While frames are quick, a drag need not wait for one answer before it asks for the next.
const QUICK_SECONDS = 0.01;
const MOST_OVERLAPPING = 6;
const MOST_AHEAD = 4e6; // Characters of SVG, drawn for a hand that has not stirred since.
const PATIENCE_MS = 3000;
const RETRY_MS = 300;
const SILENCE = "Waiting for Python. If no cell is running, choose Run › Run All Cells.";

const sizeOf = (frame) => (frame.svg ?? frame.error).length;

function render({ model, el }) {
  const description = model.get("description");
  const keyOf = (positions) => JSON.stringify(description.controls.map(({ name }) => positions[name]));
  const host = element("div", { class: "regfund-explorer" });
  const store = boundedStore(sizeOf);
  const player = play(host, description, {
    frameAt: (positions) => store.get(keyOf(positions)),
    askNow,
    askAhead,
    mostAhead: MOST_AHEAD,
    patience: PATIENCE_MS,
    onSilence,
  });
  const { view } = player;
  const backgrounds = new Map();
  const viewId = Math.random(); // Every view of this output hears every answer.

  // Few requests are ever out, so a fast drag leaves no backlog: those for frames that are wanted
  // now, and one for a batch ahead.
  let out = [];
  let tickets = 0;
  let overlapping = 1;
  const outIn = (lane) => out.filter((request) => request.lane === lane);
  let roundTrip = 0;
  let restUntil = 0;

  function askNow(positions) {
    const wanted = outIn("now");
    const isAsked = wanted.some((request) => keyOf(request.positions[0]) === keyOf(positions));
    if (!isAsked && wanted.length < overlapping) send("now", [positions]);
  }

  function askAhead() {
    const pending = outIn("ahead");
    if (performance.now() < restUntil || pending.length >= (overlapping > 1 ? BATCHES_OUT : 1)) return;
    const asked = new Set([...player.trail(), ...pending.flatMap(({ positions }) => positions)].map(keyOf));
    const batch = new Map();
    for (const positions of player.guesses(roundTrip)) {
      if (!asked.has(keyOf(positions))) batch.set(keyOf(positions), positions);
      if (batch.size === BATCH) break;
    }
    if (batch.size) send("ahead", [...batch.values()]);
    if (batch.size === BATCH) askAhead();
  }

  function send(lane, positions) {
    const request = { view: viewId, ticket: ++tickets, lane, positions };
    out.push({ ...request, sent: performance.now() });
    try {
      model.send({ ...request, has: [...backgrounds.keys()] });
    } catch {
      // The kernel has gone. That is the same silence as any other.
    }
  }

  function keep(answer) {
    for (const [number, png] of answer.backgrounds) {
      backgrounds.set(number, `data:image/png;base64,${png}`);
      view.load(backgrounds.get(number));
    }
    for (const frame of answer.frames) {
      store.add(keyOf(frame.positions), { ...frame, background: backgrounds.get(frame.background) });
      player.spend(sizeOf(frame));
    }
  }

  function receive(answer) {
    if (answer.view !== viewId) return;
    const request = out.find(({ ticket }) => ticket === answer.ticket);
    if (request) roundTrip = Math.min(performance.now() - request.sent, RETRY_MS);
    // Python answers in order, so whatever was sent earlier and is still out was lost.
    out = out.filter(({ ticket }) => ticket > answer.ticket);
    const count = answer.frames.length;
    if (count) overlapping = answer.seconds / count < QUICK_SECONDS ? MOST_OVERLAPPING : 1;
    else rest();
    keep(answer);
    player.catchUp();
    askAhead();
  }

  // A cell is running.
  function rest() {
    player.spend(Infinity);
    restUntil = performance.now() + RETRY_MS;
  }

  function onSilence() {
    view.draw({ error: SILENCE });
    out = outIn("ahead"); // The others may have been lost, so the next move asks again.
  }

  keep(model.get("opening"));
  el.append(host);
  view.draw(store.get(keyOf(view.positions)));
  model.on("msg:custom", receive);
  return () => {
    player.stop();
    model.off("msg:custom", receive);
  };
}

export default { render };
