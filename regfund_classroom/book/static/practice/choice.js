// A choice. Python checked every possible pick when the book was built.
import { facts, onPress } from "./page.js";
import { load, save } from "./store.js";

/** A new edition may move an option, or mend its words. */
function pickedIn({ name, options }) {
  const { answer, letters = "" } = load(facts.name, name);
  const texts = answer.split("\n");
  const letterOf = (text) => Object.keys(options).find((letter) => options[letter] === text);
  const picked = [...letters].map((letter, place) => letterOf(texts[place]) ?? letter);
  return Object.keys(options).filter((letter) => picked.includes(letter));
}

export const codeOf = (question) => question.replies[pickedIn(question).join("")]?.code;

export function offerOptions(box, question) {
  const { name, edition, options, replies } = question;
  const inputs = [...box.querySelectorAll(".options input")];
  const clicked = () => {
    const letters = inputs.filter((input) => input.checked).map((input) => input.value);
    return { letters: letters.join(""), answer: letters.map((letter) => options[letter]).join("\n") };
  };
  box.addEventListener("change", () => save(facts.name, name, clicked()));
  const button = onPress(box, "check", () => {
    const { letters, answer } = clicked();
    const { status, html } = replies[letters];
    save(facts.name, name, { letters, answer, checked: { answer, edition, status, html } });
  });
  return () => {
    const picked = pickedIn(question);
    inputs.forEach((input) => (input.checked = picked.includes(input.value)));
    button.disabled = !picked.length;
  };
}
