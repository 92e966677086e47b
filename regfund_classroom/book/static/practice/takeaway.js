// The set's own notebook, with the student's answers in their cells.
import { create } from "../create.js";
import { facts, onPress } from "./page.js";
import { strays } from "./store.js";

function fill(notebook, sources) {
  for (const cell of notebook.cells) {
    const question = facts.questions.find((each) => each.cell === cell.id);
    if (question && sources[question.name]) cell.source = sources[question.name];
    // Those were the outputs of blank answers.
    if (cell.cell_type === "code") Object.assign(cell, { outputs: [], execution_count: null });
  }
  strays(facts).forEach(({ name, answer }, number) => {
    const source = `Your answer to ${name}, which this edition no longer has:\n\n${answer}`;
    notebook.cells.push({ cell_type: "raw", id: `earlier-answer-${number}`, metadata: {}, source });
  });
  return notebook;
}

async function takeAway(sources) {
  try {
    const response = await fetch(facts.notebook, { cache: "no-cache" });
    const text = JSON.stringify(fill(await response.json(), sources), null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    create("a", { href, download: `${facts.name}.ipynb` }).click();
  } catch {
    alert("The notebook could not be fetched. Check the connection, and try again.");
  }
}

/** `sources` gives the text of each answer's cell. Every link to the notebook brings the work along. */
export function offerNotebook(sources) {
  onPress(document, "take", () => takeAway(sources()));
  for (const link of document.querySelectorAll(`a[href="${facts.notebook}"]`)) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      takeAway(sources());
    });
  }
}
