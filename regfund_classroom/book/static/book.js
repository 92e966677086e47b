import { enhance } from "./predict_first.js";
import { cueScrolling } from "./sideways.js";

enhance();
cueScrolling();

// Sphinx calls its menu's captions headings, and gives them no level.
document.querySelectorAll("p[role=heading]").forEach((caption) => (caption.ariaLevel = 2));
