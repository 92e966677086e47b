// Whatever is too wide for the screen scrolls sideways. An arrow at its edge says so, for as long
// as there is more on that side, and the keyboard can reach it.
import { create } from "./create.js";

const BOXES = ".highlight > pre, .table-wrapper, .formula > div, .still";
const SLACK = 2; // Pixels that rounding may add.

function mark(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  const frame = box.parentElement;
  frame.classList.toggle("more-left", box.scrollLeft > SLACK);
  frame.classList.toggle("more-right", hidden - box.scrollLeft > SLACK);
  if (hidden > 0) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
}

// This also sees a box for the first time when its fold is opened.
const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => mark(target)));

export function cueScrolling() {
  const boxes = document.querySelectorAll(BOXES);
  for (const box of boxes) {
    const frame = create("div", { className: "sideways" });
    box.replaceWith(frame);
    frame.append(box);
    box.addEventListener("scroll", () => mark(box), { passive: true });
    resized.observe(box);
  }
  // The maths font changes what a box holds, but not its own size.
  document.fonts.ready.then(() => boxes.forEach(mark));
}
