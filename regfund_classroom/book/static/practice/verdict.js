// Shows a question's last verdict, and says so if it no longer holds.
import { create } from "../create.js";
import { facts, withCode } from "./page.js";
import { changedUnder, isKept, load, standing } from "./store.js";

const NOT_KEPT = "This browser is not keeping your work. Download it, at the foot of the page, before you leave.";

function caveat({ answer, checked }, edition) {
  if (!checked?.html) return "";
  if (checked.edition !== edition) return "This question has changed since you checked it. Check it again.";
  if (checked.answer !== answer) return "Before your last change:";
  const other = changedUnder(facts.name, checked);
  return other ? `Before your last change to \`${other}\`, which this builds on:` : "";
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
    place.prepend(...notes.map((note) => create("p", { className: "caveat" }, ...withCode(note))));
    place.classList.toggle("outdated", !standing(facts.name, { name, edition }));
  };
}
