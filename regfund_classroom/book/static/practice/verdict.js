// Shows a question's last verdict, and says so if it no longer holds.
import { create } from "../create.js";
import { facts } from "./page.js";
import { isKept, load } from "./store.js";

const NOT_KEPT = "This browser is not keeping your work. Download it, at the foot of the page, before you leave.";

function caveat({ answer, checked }, edition) {
  if (!checked?.html) return "";
  if (checked.edition !== edition) return "This question has changed since you checked it. Check it again.";
  return checked.answer === answer ? "" : "Before your last change:";
}

export function verdictIn(box, { name, edition }) {
  const place = box.querySelector(".verdict");
  let shown = "";
  return () => {
    const record = load(facts.name, name);
    const notes = [isKept(facts.name, name) ? "" : NOT_KEPT, caveat(record, edition)].filter(Boolean);
    const html = record.checked?.edition === edition ? record.checked.html : "";
    if (shown === notes + html) return; // A screen reader would say it again.
    shown = notes + html;
    place.innerHTML = html; // Python has escaped all that a student wrote.
    place.prepend(...notes.map((note) => create("p", { className: "caveat" }, note)));
    place.classList.toggle("outdated", record.checked?.answer !== record.answer);
  };
}
