// What the build left on the page, and what the modules here share.
import { create } from "../create.js";

export const facts = JSON.parse(document.getElementById("practice").textContent);

export const inSite = (path) => new URL(facts.root + path, location.href).href;

/** Nodes for plain text that has code between backticks. */
export const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? create("code", {}, part) : part));

/** Brings a button to life. Until then it is disabled, so that no click is lost. */
export function onPress(box, action, listener) {
  const button = box.querySelector(`button.${action}`);
  button.addEventListener("click", listener);
  button.disabled = false;
  return button;
}
