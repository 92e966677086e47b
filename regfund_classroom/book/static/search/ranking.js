// Ranks sections so that the one that teaches an idea comes first: it is named after the idea or
// defines it, in the chapter that the glossary gives. Those that only mention it follow.
import { isOneSlipFrom, stemsIn, wordsIn } from "./words.js";

const BONUS = { heading: 4, term: 3, title: 0.3, phrase: 1.2, code: 0.3 };
const TEACHING_CHAPTER = 1.8;
const FOLDERS = { notebooks: 1, docs: 0.55, exercises: 0.35 };
const RECAP = 0.45;
const SATURATION = 1.5; // The number of mentions that earns half of what mentions can.
const LEAST_COVERED = 0.4; // The share of the query that a section must hold.
const RARITY = 0.15; // Slight, so that a rare word does not drown the others.
const SHORTEST_GUESS = 5; // A shorter word is one slip from too many others.

const spaced = (stems) => ` ${stems.join(" ")} `; // So that a phrase is found only as whole words.
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function prepared(section) {
  const stems = stemsIn(`${section.heading} ${section.text}`);
  const counts = new Map();
  for (const stem of stems) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const [folder, name] = section.page.split("/");
  return {
    section,
    line: spaced(stems),
    counts,
    code: new Set(stemsIn(section.code)),
    heading: stemsIn(section.heading.replace(/^\d+\. /, "")),
    title: stemsIn(section.title),
    terms: section.terms.map(stemsIn),
    weight: section.sums_up ? RECAP : (FOLDERS[folder] ?? FOLDERS.docs),
    chapter: folder === "notebooks" ? parseInt(name) : null,
  };
}

export class Index {
  constructor({ sections, terms }) {
    this.entries = sections.map(prepared);
    this.terms = terms;
    this.sectionsWith = new Map();
    for (const { counts, code } of this.entries) {
      for (const stem of new Set([...counts.keys(), ...code])) {
        this.sectionsWith.set(stem, (this.sectionsWith.get(stem) ?? 0) + 1);
      }
    }
  }

  /** The sections, best first; the glossary's terms that the query is; and the stems to mark. */
  search(query) {
    const words = wordsIn(query.replaceAll("^", ""));
    const typed = words.map(({ stem }) => this.corrected(stem));
    const apart = words.flatMap(({ word }, place) => this.halves(word) ?? typed[place]);
    const readings = [typed, apart, ...this.inOurWords(typed)];
    const scores = readings.map((stems) => this.scores(stems));
    const sections = this.entries
      .map(({ section }, k) => ({ section, score: Math.max(...scores.map((each) => each[k])) }))
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score)
      .map(({ section }) => section);
    const terms = new Set(readings.flatMap((stems) => this.termsCalled(stems)));
    return { sections, terms: [...terms], stems: new Set(readings.flat()) };
  }

  /** The stem if the book has it, or else the commonest one that it may be a slip for, or begin. */
  corrected(stem) {
    if (this.sectionsWith.has(stem)) return stem;
    const isLike = (other) => stem.length >= SHORTEST_GUESS && isOneSlipFrom(stem, other);
    const [likeliest = stem] = [...this.sectionsWith.keys()]
      .filter((other) => other.startsWith(stem) || isLike(other))
      .sort((one, other) => this.sectionsWith.get(other) - this.sectionsWith.get(one));
    return likeliest;
  }

  /** The two stems of a word that the book writes apart, as it does "tradeoff" and "pvalue". */
  halves(word) {
    return [...word]
      .map((_, cut) => stemsIn(`${word.slice(0, cut)} ${word.slice(cut)}`))
      .find((pair) => pair.length > 1 && this.entries.some(({ line }) => line.includes(spaced(pair))));
  }

  /** The query again, for each name in it that stands for one of our terms. */
  inOurWords(stems) {
    return this.terms.flatMap(({ names: [ours], other_names }) =>
      other_names
        .map((other) => spaced(stemsIn(other)))
        .filter((other) => spaced(stems).includes(other))
        .map((other) => spaced(stems).replace(other, spaced(stemsIn(ours))).trim().split(" ")),
    );
  }

  termsCalled(stems) {
    const isTheQuery = (name) => spaced(stemsIn(name)) === spaced(stems);
    return this.terms.filter(({ names }) => names.some(isTheQuery));
  }

  scores(stems) {
    const query = [...new Set(stems)];
    const rarity = (stem) => (this.sectionsWith.get(stem) ?? this.entries.length) ** -RARITY;
    // The query's mean for a measure of each stem, in which rare stems count for more.
    const mean = (measure) => sum(query.map((s) => rarity(s) * measure(s))) / sum(query.map(rarity));
    // 1 for a name that is the query, and less as either has words that the other lacks.
    const likeness = (name) => {
      const shared = name.filter((stem) => query.includes(stem)).length;
      return shared && mean((stem) => name.includes(stem)) ** 2 * Math.sqrt(shared / name.length);
    };
    const teaching = this.termsCalled(stems).flatMap((term) => term.chapters);
    return this.entries.map((entry) => {
      const count = (stem) => (entry.counts.get(stem) ?? 0) + BONUS.code * entry.code.has(stem);
      const covered = mean((stem) => count(stem) > 0);
      if (!(covered >= LEAST_COVERED)) return 0;
      const evidence = [
        2 * mean((stem) => count(stem) / (count(stem) + SATURATION)),
        BONUS.heading * likeness(entry.heading),
        BONUS.term * Math.max(0, ...entry.terms.map(likeness)),
        BONUS.title * mean((stem) => entry.title.includes(stem)),
        BONUS.phrase * (stems.length > 1 && entry.line.includes(spaced(stems))),
      ];
      const place = entry.weight * (teaching.includes(entry.chapter) ? TEACHING_CHAPTER : 1);
      return place * covered * sum(evidence);
    });
  }
}
