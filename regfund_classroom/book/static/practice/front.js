// The front page's bars.
import { facts } from "./page.js";
import { checksIn, passedIn, watch } from "./store.js";

const sum = (count) => facts.sets.reduce((total, set) => total + count(set), 0);

watch(() => {
  for (const set of facts.sets) {
    const row = document.querySelector(`.course-progress [data-name="${set.name}"]`);
    row.querySelector("progress").value = passedIn(set);
    row.querySelector("span").textContent = `${passedIn(set)} of ${checksIn(set)}`;
  }
  if (sum(passedIn)) {
    const words = `You have passed ${sum(passedIn)} of the ${sum(checksIn)} checks, in this browser.`;
    document.querySelector(".course-tally").textContent = words;
  }
});
