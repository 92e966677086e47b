import "./figures.js";
import { enhance } from "./predict_first.js";

enhance();

// Sphinx calls its menu's captions headings, and gives them no level.
document.querySelectorAll("p[role=heading]").forEach((caption) => (caption.ariaLevel = 2));

// What scrolls sideways on a phone must be reachable by keyboard.
document.querySelectorAll("pre, .table-wrapper, .output").forEach((box) => {
  if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
});
