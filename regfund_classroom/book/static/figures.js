// Plays the frames that Python rendered when the book was built. Until they have loaded, or if
// they cannot, the still picture stays.
import { mount } from "./explorer.js";

async function play(host) {
  const address = new URL(host.dataset.frames, location.href);
  const response = await fetch(address);
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const { description, frames } = await new Response(unpacked).json();
  const show = (places) => {
    const [file, svg, sentence] = frames[places.join()];
    draw({ background: new URL(file, address).href, svg, sentence });
  };
  const { controls } = description;
  const follow = (positions) => show(controls.map(({ name }) => positions[name]));
  const { draw, load } = mount(host, description, follow);
  new Set(Object.values(frames).map(([file]) => file)).forEach((file) => load(new URL(file, address).href));
  show(controls.map((control) => control.start));
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      play(target);
    }
  },
  { rootMargin: "300px" },
);
document.querySelectorAll("[data-frames]").forEach((host) => watcher.observe(host));
