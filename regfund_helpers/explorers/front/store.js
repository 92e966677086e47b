const MOST_STORED = 30e6; // Characters of SVG.

// Frames, or bundles of them, by their key. When it is full, the oldest go.
export function boundedStore(sizeOf) {
  const entries = new Map();
  let size = 0;
  function add(key, entry) {
    if (entries.has(key)) return;
    entries.set(key, entry);
    size += sizeOf(entry);
    for (const [oldest, dropped] of entries) {
      if (size <= MOST_STORED || oldest === key) break;
      entries.delete(oldest);
      size -= sizeOf(dropped);
    }
  }
  return { add, get: (key) => entries.get(key) };
}
