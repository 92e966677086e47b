// A practice set's page. Each way of answering saves to the store, and returns a function that
// shows what the store holds.
import * as choice from "./choice.js";
import * as code from "./code.js";
import { facts } from "./page.js";
import { load, save, watch } from "./store.js";
import { offerNotebook } from "./takeaway.js";
import { showTally } from "./tally.js";
import { verdictIn } from "./verdict.js";

const NO_EDITOR = "The editor could not be loaded. Check the connection, and reload the page.";

function offerTextBox(box, { name }) {
  const field = box.querySelector("textarea");
  field.disabled = false;
  field.addEventListener("input", () => save(facts.name, name, { answer: field.value }));
  return () => {
    const { answer } = load(facts.name, name);
    if (field.value !== answer) field.value = answer;
  };
}

function sourceOf(question) {
  if (question.options) return choice.codeOf(question);
  if (!question.marker) return code.codeOf(question);
  const { answer } = load(facts.name, question.name);
  return answer.trim() ? `${question.marker}\n\n${answer}` : undefined;
}

const sources = () => Object.fromEntries(facts.questions.map((each) => [each.name, sourceOf(each)]));

async function offer(question) {
  const box = document.querySelector(`[data-name="${question.name}"]`);
  watch(verdictIn(box, question));
  if (question.options) watch(choice.offerOptions(box, question));
  else if (question.marker) watch(offerTextBox(box, question));
  else if (facts.python) {
    const unloaded = () => (box.querySelector(".activity").textContent = NO_EDITOR);
    await code.offerEditor(box, question, sources).then(watch, unloaded);
  }
}

/** Editors and saved answers change the page's length, above the section that a link led to. */
async function keepingTheLinkedPlace(changes) {
  let hasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, () => (hasMoved = true));
  await changes;
  if (!hasMoved) document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
}

document.querySelector(".not-started").remove();
watch(showTally);
offerNotebook(sources);
keepingTheLinkedPlace(Promise.all(facts.questions.map(offer)));
