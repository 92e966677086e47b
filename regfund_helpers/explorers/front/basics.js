const SVG_TAGS = ["svg", "g", "image", "use", "path"];

export function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const rescale = (value, [a, b], [c, d]) => c + ((value - a) / (b - a)) * (d - c);
export const clamp = (value, [a, b]) => Math.min(Math.max(value, Math.min(a, b)), Math.max(a, b));
export const nearest = (distances) =>
  distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
