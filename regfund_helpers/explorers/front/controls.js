// Sliders, choices and buttons. Each part of an explorer that a hand can move has:
//   node          its element;
//   show()        which makes it follow the positions;
//   track(event)  where it can go, for drawing ahead: `at(steps)` gives the changes that so many
//                 steps from `here` would make, `reach` is how many are worth drawing, and
//                 `pointer` is the steps to the place under the event.
import { clamp, element, rescale } from "./basics.js";

const SLIDER_REACH = 120;
const THUMB = 8; // Half a thumb's width in pixels: so much of each end of a slider is not travelled.

function alongRow({ name, texts }, positions, reach) {
  const here = positions[name];
  const at = ([steps]) => (texts[here + steps] === undefined ? null : { [name]: here + steps });
  return { here: [here], at, reach };
}

function slider(control, positions, move) {
  const { name, label, texts, redraws } = control;
  const last = texts.length - 1;
  const input = element("input", { type: "range", max: last, "aria-label": label });
  const widest = Math.max(...texts.map((text) => text.length));
  const readout = element("span", { "aria-hidden": true, style: `min-width: ${widest}ch` });
  input.oninput = () => move({ [name]: input.valueAsNumber });
  // A finger that lands on the track and goes on to scroll the page did not mean to move it.
  let before = positions[name];
  input.onpointerdown = () => (before = positions[name]);
  input.onpointercancel = () => move({ [name]: before });
  return {
    node: element("label", { class: "slider" }, element("span", {}, label), input, readout),
    show() {
      input.value = positions[name];
      input.setAttribute("aria-valuetext", texts[positions[name]]);
      readout.textContent = texts[positions[name]];
    },
    track(event) {
      const track = alongRow(control, positions, redraws ? 2 : SLIDER_REACH);
      if (!event) return track;
      const { left, right } = input.getBoundingClientRect();
      const under = rescale(event.clientX, [left + THUMB, right - THUMB], [0, last]);
      return { ...track, pointer: [Math.round(clamp(under, [0, last])) - positions[name]] };
    },
  };
}

function choice(control, positions, move) {
  const { name, label, texts } = control;
  const radios = texts.map(() => element("input", { type: "radio", name }));
  radios.forEach((radio, position) => (radio.onchange = () => move({ [name]: position })));
  const options = radios.map((radio, i) => element("label", {}, radio, ` ${texts[i]}`));
  const group = { class: "group", role: "radiogroup", "aria-label": label };
  return {
    node: element("div", group, `${label}:`, ...options),
    show: () => (radios[positions[name]].checked = true),
    track: () => alongRow(control, positions, texts.length),
  };
}

function button({ name, label, count }, positions, move) {
  const node = element("button", { type: "button" }, label);
  const at = ([presses]) => (presses > 0 ? { [name]: (positions[name] + presses) % count } : null);
  node.onclick = () => move(at([1]));
  return { node, show() {}, track: () => ({ here: [0], at, reach: 3 }) };
}

function presetButtons({ name, label, presets }, _, move) {
  const buttons = presets.map(([text]) => element("button", { type: "button" }, text));
  const at = ([number]) => (presets[number] ? { [name]: presets[number][1] } : null);
  buttons.forEach((node, number) => (node.onclick = () => move(at([number]))));
  return {
    node: element("div", { class: "group", role: "group", "aria-label": label }, ...buttons),
    show() {},
    track: () => ({ here: [0], at, reach: presets.length }),
  };
}

export const CONTROLS = { slider, choice, button, points: presetButtons };
