// Plays the frames that Python rendered when the book was built; frames.py says how they are filed.
// The build joins this to the explorers' front end, which its imports name.
import { element } from "./basics.js";
import { play } from "./player.js";
import { boundedStore } from "./store.js";

const MOST_LOADING = 5;
const MOST_LOADING_AHEAD = 3;
const MOST_AHEAD = 1.5e6; // Bytes, loaded for a hand that has not stirred since.
const SLOW_MS = 600;
const LOST_MS = 10000;
const LOADING = "Loading…";
const FAILED = "This figure could not be loaded. Check your connection, or reload the page.";

// The steps along every axis. Each point has two, and lies exactly on its lines.
function placeOf(controls, positions) {
  const stepsOf = (point, lines) => point.map((value, axis) => lines[axis].indexOf(value));
  return controls.flatMap(({ name, lines }) =>
    lines ? positions[name].flatMap((point, i) => stepsOf(point, lines[i])) : [positions[name]],
  );
}

const nameOf = (place) => `at${place.join("-")}`;

async function loadPacked(src) {
  const script = element("script", { src });
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { onload, onerror }));
  }).finally(() => script.remove());
  return script.packed;
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

// A tile counts as loaded only with its backgrounds, so no frame is ever shown over another's.
function tileLoader(folder, view) {
  const requests = new Map();
  const backgrounds = new Map();
  // A second request gets an address of its own, or it would wait for the first or share its fate.
  function addressOf(file) {
    const earlier = requests.get(file) ?? 0;
    requests.set(file, earlier + 1);
    return `${folder}/${file}${earlier ? `?again=${earlier}` : ""}`;
  }
  async function loadBackground(file) {
    const address = addressOf(file);
    await view.load(address);
    return address;
  }
  function background(file) {
    if (!backgrounds.has(file)) backgrounds.set(file, { loading: loadBackground(file) });
    const entry = backgrounds.get(file);
    return entry.loading.then((address) => (entry.address = address));
  }
  async function load(tile) {
    const packed = await loadPacked(addressOf(`${tile}.js`));
    const text = await unpack(packed);
    const frames = JSON.parse(text);
    for (const frame of Object.values(frames)) frame.background = await background(frame.background);
    return { frames, size: text.length, bytes: packed.length };
  }
  function forgetUnfinished() {
    for (const [file, { address }] of backgrounds) if (!address) backgrounds.delete(file);
  }
  return { load, forgetUnfinished };
}

// A message over the picture, which is dimmed while it does not match the controls.
function addNotice({ stage, explorer }, onRetry) {
  const words = element("span");
  const retry = element("button", { type: "button", hidden: "" }, "Try again");
  const node = element("div", { class: "notice", role: "status" }, words, retry);
  retry.onclick = () => {
    explorer.focus({ preventScroll: true });
    onRetry();
  };
  stage.append(node);
  function show(text, mayRetry = false) {
    if (words.textContent !== text) words.textContent = text;
    retry.hidden = !mayRetry;
    stage.classList.toggle("behind", Boolean(text));
  }
  return { show, offersRetry: () => !retry.hidden };
}

// Tells the styles how much of the screen's height is not the picture's to take.
function measureSurroundings({ explorer }) {
  const others = [...explorer.querySelectorAll(".controls, .said")];
  const measure = () => {
    const taken = others.reduce((sum, node) => sum + node.offsetHeight, 0);
    explorer.style.setProperty("--taken", `${taken}px`);
  };
  measure();
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  others.forEach((node) => observer.observe(node));
}

function whenNear(host, begin) {
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      begin();
    },
    { rootMargin: "300px" },
  );
  watcher.observe(host);
}

// The explorer is laid out at once, around its still, so that the page never changes its length.
function bringToLife(host) {
  const description = JSON.parse(host.dataset.description);
  const { controls, tileSides, opening } = description;
  const still = host.querySelector("img").src;
  const tileOf = (positions) =>
    nameOf(placeOf(controls, positions).map((step, axis) => Math.floor(step / tileSides[axis])));
  const store = boundedStore((tile) => tile.size);
  const loading = new Set();
  const failed = new Set();
  let roundTrip = 0;

  const player = play(host, description, {
    frameAt: (positions) => store.get(tileOf(positions))?.frames[nameOf(placeOf(controls, positions))],
    askNow,
    askAhead,
    mostAhead: MOST_AHEAD,
    patience: SLOW_MS,
    onSilence: () => notice.offersRetry() || notice.show(LOADING),
    onMove: () => failed.clear(),
  });
  const { view } = player;
  const loader = tileLoader(host.dataset.frames, view);
  const notice = addNotice(view, retry);

  function askNow(positions) {
    const tile = tileOf(positions);
    if (failed.has(tile)) notice.show(FAILED, true);
    else if (!loading.has(tile) && loading.size < MOST_LOADING) load(tile);
  }

  function askAhead() {
    if (failed.size || loading.size >= MOST_LOADING_AHEAD) return;
    for (const positions of player.guesses(roundTrip)) {
      if (!loading.has(tileOf(positions))) load(tileOf(positions));
      if (loading.size >= MOST_LOADING_AHEAD) break;
    }
  }

  // A tile that takes too long is reported as lost, and is still welcome if it comes.
  async function load(tile) {
    const began = performance.now();
    const overdue = setTimeout(settle, LOST_MS, tile);
    loading.add(tile);
    const loaded = await loader.load(tile).catch(() => null);
    clearTimeout(overdue);
    if (loaded) {
      roundTrip = Math.min(performance.now() - began, SLOW_MS);
      store.add(tile, loaded);
      player.spend(loaded.bytes);
    }
    settle(tile);
  }

  function settle(tile) {
    loading.delete(tile);
    if (store.get(tile)) {
      failed.delete(tile);
    } else {
      failed.add(tile);
      loader.forgetUnfinished();
    }
    player.catchUp();
    askAhead();
  }

  function retry() {
    if (!failed.size) return;
    failed.clear();
    notice.show(LOADING);
    player.catchUp();
  }

  view.draw({ background: still, svg: "", sentence: opening });
  measureSurroundings(view);
  host.addEventListener("regfund-frame", () => notice.show(""));
  addEventListener("online", retry);
  whenNear(host, () => player.follow({ ...view.positions }));
}

document.querySelectorAll("[data-frames]").forEach(bringToLife);
