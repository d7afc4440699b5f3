// Making elements, and the words that go in them.

export const start = JSON.parse(document.getElementById("start").textContent);

export const $ = (id) => document.getElementById(id);

/** One of the server's translated sentences, with its blanks filled in. */
export const say = (name, blanks = {}) => start.words[name].replace(/%\((\w+)\)s/g, (_, blank) => blanks[blank]);

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    const given = Array.isArray(value) ? value.filter(Boolean).join(" ") : value;
    if (given !== undefined && given !== null && given !== false) node.setAttribute(name, given);
  }
  return fill(node, ...children);
}

/** Replace a node's content. Strings stay text, and whatever is empty is left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter(Boolean));
  return node;
}

export const html = (name, attributes = {}, ...children) => dress(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const button = (command, argument, content, attributes = {}) =>
  html("button", { type: "button", "data-command": command, "data-argument": argument, ...attributes }, content);

/** The attributes by which text, scan and table show the same characters. */
export const placed = ({ start, end }) => ({ "data-start": start, "data-end": end });

export const placeOf = (node) => ({ start: Number(node.dataset.start), end: Number(node.dataset.end) });
