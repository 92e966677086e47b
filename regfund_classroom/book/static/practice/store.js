// A student's answers, in the browser's storage. Each has a key of its own, so that two tabs cannot
// undo each other's work. A record is { format, answer, letters, checked }, and `checked` is
// { answer, others, edition, status, html }: the last verdict, and what it was about. `others` has
// the answers that this one built on, by name.
const FORMAT = 1;
const prefixOf = (set) => `regfund/${set}/`;
const unsaved = new Map();
const listeners = [];

/** Storage may be switched off, or full. */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function load(set, name) {
  const key = prefixOf(set) + name;
  const record = unsaved.get(key) ?? attempt(() => JSON.parse(localStorage.getItem(key)));
  return typeof record?.answer === "string" ? record : { answer: "" };
}

export function save(set, name, changes) {
  const key = prefixOf(set) + name;
  const record = { ...load(set, name), ...changes, format: FORMAT };
  unsaved.set(key, record);
  attempt(() => {
    localStorage.setItem(key, JSON.stringify(record));
    unsaved.delete(key);
  });
  listeners.forEach((listener) => listener());
}

export const isKept = (set, name) => !unsaved.has(prefixOf(set) + name);

/** The answers to questions that the set no longer has. */
export function strays({ name: set, questions }) {
  const keys = attempt(() => Object.keys(localStorage).sort()) ?? [];
  return keys
    .filter((key) => key.startsWith(prefixOf(set)))
    .map((key) => key.slice(prefixOf(set).length))
    .filter((name) => !questions.some((question) => question.name === name))
    .map((name) => ({ name, answer: load(set, name).answer }))
    .filter(({ answer }) => answer.trim());
}

/** The name of an answer that a verdict built on, and that has changed since. */
export const changedUnder = (set, { others = {} }) =>
  Object.keys(others).find((name) => load(set, name).answer !== others[name]);

/** The status of the verdict that holds for the answer as it now stands, if one does. */
export function standing(set, { name, edition }) {
  const { answer, checked } = load(set, name);
  const holds = checked?.answer === answer && checked.edition === edition && !changedUnder(set, checked);
  return holds ? checked.status : undefined;
}

export const passedIn = ({ name, questions }) =>
  questions.filter((question) => standing(name, question) === "passed").length;

export const checksIn = ({ questions }) => questions.filter(({ byHand }) => !byHand).length;

/** Calls `listener` now, and after each change, in this tab or another. */
export function watch(listener) {
  listeners.push(listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", listener); // A page in the history hears of no changes.
  listener();
}
