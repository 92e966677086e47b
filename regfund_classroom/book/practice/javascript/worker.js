// Python, off the page's thread. The first message says what to load, and each later one is a run.
import { boot } from "./boot.js";

const tell = (event, value) => postMessage({ event, value });

function fail(error) {
  console.error(error);
  tell("failed");
}

/** Pyodide reports neither its progress nor all of its failures, so its fetches are watched. */
function watchDownloads(bytes) {
  const plainFetch = fetch;
  let arrived = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, output) {
        arrived += chunk.length;
        tell("progress", arrived / bytes);
        output.enqueue(chunk);
      },
    });
  const download = async (address) => {
    const response = await plainFetch(address);
    if (!response.ok) throw new Error(`${response.status} for ${address}`);
    const { readable, writable } = counter();
    response.body.pipeTo(writable).catch(fail);
    // Not every server knows this type, and nothing else is taken for WebAssembly.
    return new Response(readable, { headers: { "Content-Type": "application/wasm" } });
  };
  globalThis.fetch = (address) => {
    const response = download(address);
    response.catch(fail);
    return response;
  };
}

async function start({ folder, archives, script, bytes }) {
  watchDownloads(bytes);
  const zips = archives.map(async (address) => (await fetch(address)).arrayBuffer());
  const text = fetch(script).then((response) => response.text());
  const Kernel = await boot(folder, zips);
  const kernel = Kernel(
    await text,
    (printed) => tell("printed", printed),
    (name) => tell("entered", name),
  );
  onmessage = ({ data }) => {
    try {
      tell("replied", JSON.parse(kernel.reply(JSON.stringify(data))));
    } catch (error) {
      fail(error);
    }
  };
  tell("ready");
}

onmessage = ({ data }) => start(data).catch(fail);
