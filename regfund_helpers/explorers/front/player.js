// Keeps the picture up with the hand, wherever the frames come from. A frame depends on the
// positions alone, dragged data included, so it can be asked for before it is wanted, and kept.
//
// The `source` has:
//   frameAt(positions)  the frame, if it has arrived;
//   askNow(positions)   called while the picture is behind the controls;
//   askAhead()          called when there may be new `guesses`;
//   mostAhead           how much it may `spend` on a hand that has not stirred since;
//   onSilence()         called when no picture has come for `patience` milliseconds;
//   onMove()            if it wants to hear of each move.
// When frames arrive, it calls `catchUp`.
import { mount } from "./explorer.js";
import { RECENT_MS, watchHand } from "./hand.js";

export function play(host, description, source) {
  const view = mount(host, description, follow);
  const hand = watchHand(view, stir);
  let trail = []; // The positions that the hand has passed since the frame on screen.
  let allowance = 0;
  let silence, pause, soon;

  function follow(positions) {
    hand.noteMove();
    source.onMove?.();
    trail.push(positions);
    catchUp();
    stir();
    clearTimeout(pause);
    pause = setTimeout(source.askAhead, RECENT_MS + 1); // A hand that has stopped may go anywhere.
  }

  function stir() {
    allowance = source.mostAhead;
    // After the event's own work, so that the guesses start from where it leaves the controls.
    clearTimeout(soon);
    soon = setTimeout(source.askAhead);
  }

  // Shows the newest frame of the trail that has arrived. So the picture never steps back, and
  // never shows a guess that the hand did not follow.
  function catchUp() {
    const newest = trail.findLastIndex(source.frameAt);
    if (newest >= 0) {
      view.draw(source.frameAt(trail[newest]));
      trail = trail.slice(newest + 1);
      stopWaiting();
    }
    if (!trail.length) return;
    silence ??= setTimeout(giveUp, source.patience);
    source.askNow(trail.at(-1));
  }

  // The positions that have no frame yet, likeliest first, for frames that take `delay` to arrive.
  function* guesses(delay) {
    if (allowance <= 0 || !host.isConnected) return;
    for (const changes of hand.guesses(delay, trail.length > 0)) {
      const positions = { ...view.positions, ...changes };
      if (!source.frameAt(positions)) yield positions;
    }
  }

  function giveUp() {
    stopWaiting();
    source.onSilence();
  }

  function stopWaiting() {
    clearTimeout(silence);
    silence = undefined;
  }

  function stop() {
    [silence, pause, soon].forEach((timer) => clearTimeout(timer));
  }

  const spend = (amount) => (allowance -= amount);
  return { view, follow, catchUp, guesses, spend, stop, trail: () => trail };
}
