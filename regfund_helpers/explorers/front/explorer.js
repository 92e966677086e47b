// The front end of every explorer. It lays out controls, stacks the layers that Python drew, and
// reports pointer and key moves. It knows no regression.
import { element } from "./basics.js";
import { CONTROLS } from "./controls.js";
import { addGrip, freePoints, pointsOnGrid, sliderHandle } from "./grips.js";
import { lectureButton } from "./lecture.js";
import { STYLE } from "./style.js";

const WIDEST_ROW = 440; // In points: what a phone can show with labels that are still readable.
const STACKED = "On this screen, the left panel is above the right one.";

// The size in points of the figure with its panels stacked, as many to a row as fit.
function stackedSize({ height, cuts }) {
  const rows = [];
  for (const width of cuts.slice(1).map((right, i) => right - cuts[i])) {
    rows.push(width + (rows.at(-1) + width <= WIDEST_ROW ? rows.pop() : 0));
  }
  return { across: Math.max(...rows), tall: rows.length * height, rows: rows.length };
}

// Each panel is a window onto the whole figure, so that a narrow page can stack them.
function layers({ alt, height, cuts }) {
  const moving = element("g", { id: "moving" });
  const panels = cuts.slice(1).map((right, i) => {
    const left = cuts[i];
    const name = i === 0 ? { role: "img", "aria-label": alt } : { "aria-hidden": true };
    const viewBox = `${left} 0 ${right - left} ${height}`;
    const below = element("svg", { viewBox, ...name });
    const above = element("svg", { viewBox, class: "above", "aria-hidden": true });
    above.append(i === 0 ? moving : element("use", { href: "#moving" }));
    const style = `--share: ${right - left}`;
    return { node: element("div", { class: "panel", style }, below, above), below, above, left, right };
  });

  // Each background keeps its own images, so that it has loaded by the time it is wanted.
  const images = new Map();
  let shown = [];
  function imagesOf(href) {
    const hidden = { href, width: cuts.at(-1), height, preserveAspectRatio: "none", display: "none" };
    const add = ({ below }) => below.appendChild(element("image", hidden));
    if (!images.has(href)) images.set(href, panels.map(add));
    return images.get(href);
  }
  // For a new background. It settles when every panel can show it.
  function load(href) {
    const loaded = (image) => new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    return Promise.all(imagesOf(href).map(loaded));
  }
  function paint({ background, svg }) {
    if (shown !== images.get(background)) {
      shown.forEach((image) => image.setAttribute("display", "none"));
      shown = imagesOf(background);
      shown.forEach((image) => image.removeAttribute("display"));
    }
    moving.innerHTML = svg;
  }
  return { panels, load, paint };
}

// Jupyter takes plain keys as commands: an arrow leaves the cell, and D D deletes it. It gets only
// the combinations, such as Ctrl+S and Shift+Enter.
function keepPlainKeys(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isShortcut = ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
  if (!isShortcut || key.startsWith("Arrow")) event.stopPropagation();
}

// Builds an explorer in `host`. It calls `onMove(positions)`, and shows what `draw` is then given.
export function mount(host, description, onMove) {
  const { height, cuts, controls, handles, longest = "" } = description;
  const positions = Object.fromEntries(controls.map(({ name, start }) => [name, start]));
  const move = (changes) => {
    const same = ([name, position]) => String(positions[name]) === String(position);
    if (Object.entries(changes).every(same)) return;
    Object.assign(positions, changes);
    parts.forEach((part) => part.show());
    onMove({ ...positions });
  };

  const { panels, load, paint } = layers(description);
  const inputs = controls.map((control) => CONTROLS[control.kind](control, positions, move));
  const draggable = [
    ...controls
      .filter((control) => control.area)
      .map((control) => (control.lines ? pointsOnGrid : freePoints)(control, positions)),
    ...handles.map((handle) => sliderHandle(handle, positions)),
  ];
  const parts = [...inputs, ...draggable.map((points) => addGrip(points, panels, height, move))];

  const { across, tall, rows } = stackedSize(description);
  const sizes = { "--whole": cuts.at(-1), "--height": height, "--across": across, "--tall": tall };
  const name = { role: "group", "aria-label": "Interactive figure" };
  const explorer = element("div", { class: "explorer", part: "explorer", tabindex: -1, ...name });
  Object.entries(sizes).forEach(([property, points]) => explorer.style.setProperty(property, points));
  const nodesOf = (list) => list.map(({ node }) => node);
  const stage = element("div", { class: "stage" }, element("div", { class: "panels" }, ...nodesOf(panels)));
  const sentence = element("p", { class: "sentence", "aria-live": "polite" });
  const how = [...new Set(draggable.map((points) => points.how))].join(" ");
  const hint = element("p", { class: "hint" }, how, " ", element("span", {}, rows > 1 ? STACKED : ""));
  explorer.append(
    element("slot"),
    element("div", { class: "controls", part: "controls" }, ...nodesOf(inputs)),
    stage,
    element("div", { class: "said", part: "words", "data-longest": longest }, sentence),
    element("div", { class: "foot", part: "words foot" }, hint, lectureButton(host, explorer)),
  );
  explorer.addEventListener("keydown", keepPlainKeys);
  // A shadow root keeps each explorer's SVG ids and styles to itself.
  host.replaceChildren();
  host.attachShadow({ mode: "open" }).append(element("style", {}, STYLE), explorer);
  parts.forEach((part) => part.show());

  function draw(frame) {
    sentence.classList.toggle("error", Boolean(frame.error));
    const words = frame.error ?? frame.sentence;
    if (sentence.textContent !== words) sentence.textContent = words; // Or a screen reader repeats it.
    if (frame.error) return;
    paint(frame);
    host.dispatchEvent(new CustomEvent("regfund-frame", { bubbles: true, detail: frame }));
  }
  return { draw, load, explorer, stage, parts, positions };
}
