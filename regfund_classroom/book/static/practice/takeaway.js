// The set's own notebook, with the student's answers in their cells.
import { create } from "../create.js";
import { facts } from "./page.js";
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

/** `sources` holds the text of each answer's cell, by the question's name. */
export async function takeAway(sources) {
  const status = document.querySelector(".take-status");
  status.textContent = "";
  try {
    const response = await fetch(facts.notebook, { cache: "no-cache" });
    const text = JSON.stringify(fill(await response.json(), sources), null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    create("a", { href, download: `${facts.name}.ipynb` }).click();
  } catch {
    status.textContent = "The notebook could not be fetched. Check the connection, and try again.";
  }
}
