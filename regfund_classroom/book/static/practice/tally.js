// The foot of a set: how each question stands, and answers that have lost their question.
import { create } from "../create.js";
import { facts, withCode } from "./page.js";
import { checksIn, load, passedIn, standing, strays } from "./store.js";

function lookOf(question) {
  const status = standing(facts.name, question);
  if (status) return facts.looks[status];
  if (!load(facts.name, question.name).answer.trim()) return facts.looks["not attempted"];
  return { sign: facts.looks["by hand"].sign, words: question.marker ? "written" : "not checked yet" };
}

function line(question) {
  const { sign, words } = lookOf(question);
  const section = document.querySelector(`[data-name="${question.name}"]`).closest("section");
  const link = create("a", { href: `#${section.id}` }, ...withCode(question.title));
  return create("li", {}, `${sign} `, link, `: ${words}`);
}

export function showTally() {
  const kept = strays(facts).flatMap(({ name, answer }) => [
    create("p", {}, "This edition no longer has the question ", create("code", {}, name), ". Your answer was:"),
    create("pre", { className: "printed", tabIndex: 0 }, answer),
  ]);
  const count = create("b", {}, `${passedIn(facts)} of ${checksIn(facts)} checks pass.`);
  const list = create("ul", {}, ...facts.questions.map(line));
  document.querySelector(".tally").replaceChildren(create("p", {}, count), list, ...kept);
}
