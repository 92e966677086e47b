// An answer in code: its editor, its buttons, and what it prints.
import { Activity } from "./activity.js";
import { facts, inSite, onPress } from "./page.js";
import * as python from "./python.js";
import { load, save } from "./store.js";

export const codeOf = ({ name, starter }) => load(facts.name, name).answer || starter;

/** `sources` gives the code of every answer on the page. */
export async function offerEditor(box, question, sources) {
  const { name, starter, edition } = question;
  const { createEditor } = await import(inSite(`${facts.python.folder}editor.js`));
  const printed = box.querySelector(".printed");
  const activity = new Activity(box, name);
  // An untouched starter is not stored, so that a new edition can bring its own.
  const asStored = (text) => (text === starter ? "" : text || " ");

  function print(text) {
    printed.hidden &&= !text;
    printed.append(text);
  }

  async function run(checking) {
    if (activity.isBusy) return;
    const stored = Object.fromEntries(facts.questions.map((each) => [each.name, load(facts.name, each.name).answer]));
    Object.assign(printed, { textContent: "", hidden: true });
    activity.begin();
    const result = await python.run({ name, answers: sources(), checking }, print);
    if (result.reply && checking) {
      const { status, html = "", builds_on = [] } = result.reply;
      const others = Object.fromEntries(builds_on.map((other) => [other, stored[other]]));
      save(facts.name, name, { checked: { answer: stored[name], others, edition, status, html } });
    }
    if (result.reply?.raised) printed.scrollTop = printed.scrollHeight;
    activity.finish(result, !checking && printed.hidden);
  }

  function onEdit() {
    save(facts.name, name, { answer: asStored(editor.value) });
    if (!Activity.lastUsed) python.start(); // After a failed load, the next try waits for a button.
    activity.attend();
  }

  function reset() {
    if (editor.value !== starter && confirm("Put the starting code back, in the place of yours?")) {
      save(facts.name, name, { answer: "", checked: undefined });
    }
  }

  const host = box.querySelector(".editor");
  host.replaceChildren();
  const keys = { "Shift-Enter": () => run(true), "Mod-Enter": () => run(false), "Ctrl-Enter": () => run(false) };
  const editor = createEditor(host, { code: codeOf(question), label: `Your code for ${name}`, keys, onEdit });
  onPress(box, "check", () => run(true));
  onPress(box, "run", () => run(false));
  onPress(box, "stop", () => python.stop(name));
  onPress(box, "reset", reset);
  return () => {
    if (asStored(editor.value) !== load(facts.name, name).answer) editor.value = codeOf(question);
  };
}
