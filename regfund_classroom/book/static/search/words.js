// Text as the search compares it: "Regularization" and "regularised" become the same stem.
const FILLERS = new Set(
  `a about an and are be between by can define definition do does explain for from how i in is it
  me my of on or s should that the this to use versus vs we what when which why with you`.split(/\s+/),
);
const WORD = /[\p{L}\p{N}]+/gu;
const ENDING = /(?<=\w{3})(ations?|at(e[ds]?|ing)|ions?|ing|ity|e[ds]?|(?<![su])s)$/;

function stem(word) {
  const british = word.replace(/([iy])z/g, "$1s");
  const singular = british.replace(/ies$/, "y").replace(/rices$/, "rix");
  return singular.replace(ENDING, "").replace(/(?<=\w{2})(\p{L})\1$/u, "$1");
}

/** Each word that carries meaning: in lower case, as a stem, and where it stands in the text. */
export function wordsIn(text) {
  return [...text.matchAll(WORD)]
    .map(({ 0: word, index }) => ({ word: plain(word), start: index, end: index + word.length }))
    .filter(({ word }) => !FILLERS.has(word))
    .map((found) => ({ ...found, stem: stem(found.word) }));
}

const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export const stemsIn = (text) => wordsIn(text).map((word) => word.stem);

/** Whether one letter that is added, dropped, changed or swapped turns `typed` into `known`. */
export function isOneSlipFrom(typed, known) {
  const at = [...typed].findIndex((letter, place) => letter !== known[place]);
  const [mine, theirs] = [typed, known].map((word) => word.slice(at < 0 ? typed.length : at));
  const swapped = mine.slice(1, 2) + mine.slice(0, 1) + mine.slice(2);
  const afterTheSlip = [mine, mine.slice(1)];
  return swapped === theirs || mine.slice(1) === theirs || afterTheSlip.includes(theirs.slice(1));
}
