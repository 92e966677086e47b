// Points to drag on the figure. They move in steps, so that their frames can be drawn ahead.
import { clamp, element, nearest, rescale } from "./basics.js";

const PICK_UP = 16; // How near, in points, the pointer must be to pick a point up.
const FINGER = 24; // The same for a finger, in pixels. From further away it scrolls the page.
const GRID = [0, 100]; // A free point's steps along each axis.
const GRIP_REACH = 4;
const GRID_REACH = 10; // Frames on a grid come many to a file.
const MOST_DOTS = 700; // A grid with more crossings than this feels smooth, and is not drawn.
const DRAG_ANY =
  "Drag any point. By keyboard: Tab to the ring, arrow keys to move, Enter for the next point.";
const DRAG_ONE = "Drag the ringed point, or Tab to it and use the arrow keys.";
const ONE_AT_A_TIME = "Here a point goes back when you move another.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const howToDrag = (points) => (points.length > 1 ? DRAG_ANY : DRAG_ONE);
const nearestStep = (values, value) => nearest(values.map((each) => Math.abs(each - value)));

// Free points, points on a grid and a handle on two sliders, behind one face: where they are, which
// step of each axis a place is nearest to, and what changes if one of them moves by so many steps.
export function freePoints({ name, label, area }, positions) {
  const limits = [area.x, area.y];
  const stepOf = (point) =>
    point.map((value, axis) => Math.round(clamp(rescale(value, limits[axis], GRID), GRID)));
  const moved = (i, by) => {
    const point = positions[name][i];
    const place = (step, axis) =>
      by[axis] ? rescale(clamp(step + by[axis], GRID), GRID, limits[axis]) : point[axis];
    return { [name]: positions[name].with(i, stepOf(point).map(place)) };
  };
  const points = () => positions[name];
  return { label, area, how: howToDrag(points()), pickUp: PICK_UP, points, stepOf, moved };
}

// In the book, each point keeps to the crossings of its own `lines`.
export function pointsOnGrid(control, positions) {
  const { name, lines, presets, oneAtATime } = control;
  const free = freePoints(control, positions);
  const stepOf = (point, i) => lines[i].map((values, axis) => nearestStep(values, point[axis]));
  // The points as a button left them: that button's which has most of the others where they are.
  function home(i) {
    const isAway = (point, k) => k !== i && String(point) !== String(positions[name][k]);
    const homes = presets.map(([, points]) => points).reverse();
    return homes[nearest(homes.map((points) => points.filter(isAway).length))];
  }
  const moved = (i, by) => {
    const from = stepOf(positions[name][i], i);
    const place = lines[i].map((values, axis) => values[clamp(from[axis] + by[axis], [0, values.length - 1])]);
    return { [name]: (oneAtATime ? home(i) : positions[name]).with(i, place) };
  };
  const how = oneAtATime ? `${free.how} ${ONE_AT_A_TIME}` : free.how;
  return { ...free, how, lines, reach: GRID_REACH, stepOf, moved };
}

export function sliderHandle({ label, area, sliders }, positions) {
  const stepped = ({ name, values }, by) => [name, clamp(positions[name] + by, [0, values.length - 1])];
  return {
    label,
    area,
    how: DRAG_ONE,
    pickUp: Infinity,
    points: () => [sliders.map(({ name, values }) => values[positions[name]])],
    stepOf: (point) => sliders.map(({ values }, axis) => nearestStep(values, point[axis])),
    moved: (_, by) => Object.fromEntries(sliders.map((each, axis) => stepped(each, by[axis]))),
  };
}

// A dot wherever a point can go, as a path.
function dotsAt([xs, ys], onFigure) {
  if (xs.length * ys.length > MOST_DOTS) return "";
  return xs.flatMap((x) => ys.map((y) => `M${onFigure([x, y])}h0`)).join("");
}

// Makes a set of points draggable. One ring marks the chosen point and takes the keyboard.
export function addGrip(draggable, panels, height, move) {
  const { label, area, pickUp, points, stepOf, moved, lines, reach = GRIP_REACH } = draggable;
  const { node, above, left, right } = panels.find((panel) => area.across[0] < panel.right);
  const grip = element("button", { class: "grip", type: "button" });
  const crossings = element("path", { class: "crossings" });
  const onFigure = ([x, y]) => [rescale(x, area.x, area.across), rescale(y, area.y, area.down)];
  const dots = lines?.map((own) => dotsAt(own, onFigure));
  let chosen = 0;
  let dragging = false;
  let byFinger = false;

  const placeRing = ([across, down]) => {
    grip.style.left = `${rescale(across, [left, right], [0, 100])}%`;
    grip.style.top = `${(100 * down) / height}%`;
  };
  const show = () => {
    const all = points();
    placeRing(onFigure(all[chosen]));
    if (dots) crossings.setAttribute("d", dots[chosen]);
    node.classList.toggle("held", dragging);
    const which = all.length > 1 ? ` ${chosen + 1} of ${all.length}` : "";
    const place = all[chosen].map((value) => Number(value.toPrecision(4))).join(", ");
    grip.setAttribute("aria-label", `${label}${which}, at ${place}. Arrow keys move it.`);
  };
  const pointer = (event) => {
    const box = node.getBoundingClientRect();
    return [
      rescale(event.clientX, [box.left, box.right], [left, right]),
      rescale(event.clientY, [box.top, box.bottom], [0, height]),
    ];
  };
  const withinAxes = ([across, down]) => [clamp(across, area.across), clamp(down, area.down)];
  const pointUnder = (event, within = pickUp) => {
    const [across, down] = pointer(event);
    const distanceTo = ([a, d]) => Math.hypot(a - across, d - down);
    const distances = points().map(onFigure).map(distanceTo);
    const i = nearest(distances);
    return distanceTo(withinAxes([across, down])) <= PICK_UP && distances[i] <= within ? i : null;
  };
  const stepsTo = (event, i) => {
    const [across, down] = pointer(event);
    const to = stepOf([rescale(across, area.across, area.x), rescale(down, area.down, area.y)], i);
    return stepOf(points()[i], i).map((from, axis) => to[axis] - from);
  };
  const drag = (event) => {
    move(moved(chosen, stepsTo(event, chosen)));
    if (lines) placeRing(withinAxes(pointer(event))); // Between crossings, the ring still follows.
  };
  const track = (event) => {
    const under = event && !dragging ? pointUnder(event) : null;
    const i = under ?? chosen;
    const pointer = under === null ? undefined : stepsTo(event, i);
    return { here: stepOf(points()[i], i), at: (by) => moved(i, by), reach, pointer };
  };

  node.addEventListener("pointerdown", (event) => {
    byFinger = event.pointerType !== "mouse";
    const i = pointUnder(event, byFinger ? (FINGER * (right - left)) / node.offsetWidth : pickUp);
    if (i === null || event.button !== 0 || event.defaultPrevented) return;
    event.preventDefault();
    [chosen, dragging] = [i, true];
    node.setPointerCapture(event.pointerId);
    grip.focus({ preventScroll: true, focusVisible: false });
    show();
    if (pickUp === Infinity && !byFinger) drag(event);
  });
  // A finger that has picked a point up must not scroll. Any other may, and a tap moves a handle.
  node.addEventListener("touchstart", (event) => dragging && event.preventDefault(), { passive: false });
  node.addEventListener("click", (event) => {
    const isTap = byFinger && event.detail > 0;
    if (isTap && pickUp === Infinity && pointUnder(event) !== null) drag(event);
  });
  node.addEventListener("pointermove", (event) => {
    if (dragging) drag(event);
    node.style.cursor = dragging ? "grabbing" : pointUnder(event) === null ? "" : "grab";
  });
  node.addEventListener("lostpointercapture", (event) => {
    if (event.target !== node) return;
    dragging = false;
    show();
  });
  grip.onclick = (event) => {
    if (event.detail === 0) chosen = (chosen + 1) % points().length; // Enter or Space
    show();
  };
  grip.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(moved(chosen, ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1))));
  };
  above.prepend(crossings);
  node.append(grip);
  return { node, show, track };
}
