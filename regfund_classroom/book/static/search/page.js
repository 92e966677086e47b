// The search page: shows the results as the query is typed, and keeps the query in the address.
import { create } from "../create.js";
import { Index } from "./ranking.js";
import { wordsIn } from "./words.js";

const MOST_SHOWN = 30;
const EXCERPT = { before: 60, length: 220 }; // In characters.

const field = document.querySelector("form.search input");
const status = document.querySelector("#search-status");

/** The stretch of the text with the most different words of the query, with those marked. */
function excerpt(text, stems) {
  const hits = wordsIn(text).filter(({ stem }) => stems.has(stem));
  const within = (start) => hits.filter((h) => h.start >= start && h.end <= start + EXCERPT.length);
  const variety = (start) => new Set(within(start).map(({ stem }) => stem)).size;
  const starts = hits.map(({ start }) => text.lastIndexOf(" ", start - EXCERPT.before) + 1);
  const [start = 0] = starts.sort((one, other) => variety(other) - variety(one));
  const parts = [start ? "… " : ""];
  let reached = start;
  for (const hit of within(start)) {
    parts.push(text.slice(reached, hit.start), create("mark", {}, text.slice(hit.start, hit.end)));
    reached = hit.end;
  }
  const end = text.indexOf(" ", start + EXCERPT.length);
  return [...parts, end < 0 ? text.slice(reached) : `${text.slice(reached, end)} …`];
}

function result({ page, anchor, title, heading, text, code }, stems) {
  const mentions = (words) => wordsIn(words).some(({ stem }) => stems.has(stem));
  return create(
    "li",
    {},
    create("a", { href: `${page}.html${anchor && `#${anchor}`}` }, heading),
    create("small", {}, anchor && title),
    create("p", {}, ...excerpt(mentions(code) && !mentions(text) ? code : text, stems)),
  );
}

function show(index) {
  const { sections, terms, stems } = index.search(field.value);
  const shown = sections.slice(0, MOST_SHOWN);
  const count = shown.length < sections.length ? `The best ${shown.length} of ` : "";
  const found = `${count}${sections.length} section${sections.length === 1 ? "" : "s"}.`;
  const nothing = field.value.trim() && "Nothing found. Try fewer words, or others.";
  status.textContent = sections.length ? found : nothing;
  const defined = (term) => [create("dt", {}, term.title), create("dd", {}, term.definition)];
  document.querySelector("#search-definitions").replaceChildren(...terms.flatMap(defined));
  document.querySelector("#search-results").replaceChildren(...shown.map((s) => result(s, stems)));
}

field.value = new URLSearchParams(location.search).get("q") ?? "";
status.textContent = "Loading…";
try {
  const index = new Index(await (await fetch("search.json", { cache: "no-cache" })).json());
  field.addEventListener("input", () => show(index));
  // So that Back, from a result, comes to these results again.
  field.addEventListener("change", () =>
    history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`),
  );
  show(index);
} catch {
  status.textContent = "The search could not be loaded. Check your connection, and reload the page.";
}
