// Where the selection goes.

import { overlap, printed, rangeOf, same } from "./state.js";
import { trimmed } from "./work.js";

const FIGURE = /^\d{1,3}(?:\s\d{3})+(?:,\d+)?$/;
const ACCENT = /\p{M}/u;

/** What the arrow keys step through: tags, and between them words and whole figures such as "735 000". */
export function units(work) {
  const found = [];
  for (const token of work.tokens) {
    const tags = work.tags.filter((tag) => overlap(tag, token));
    let reached = token.start;
    for (const tag of tags) {
      if (reached < tag.start) found.push({ start: reached, end: tag.start });
      if (found.at(-1) !== tag) found.push(tag);
      reached = tag.end;
    }
    const last = found.at(-1);
    if (!tags.length && last && !last.label && FIGURE.test(printed(work, { start: last.start, end: token.end }))) last.end = token.end;
    else if (reached < token.end) found.push({ start: reached, end: token.end });
  }
  return found;
}

export const unitAt = (work, range) => units(work).find((unit) => overlap(unit, range));

/** The first of these places after the selection, or with `way` -1 the last before it. */
export function beyond(places, selection, way) {
  if (!selection) return places.at(way > 0 ? 0 : -1);
  return way > 0 ? places.find((place) => place.start > selection.start && !same(place, selection)) : places.findLast((place) => place.start < selection.start);
}

/** Tags, and the figures that may have been missed. */
export const landmarks = (work) => units(work).filter((unit) => unit.label || /\d/.test(printed(work, unit)));

/** Single characters, each with its accents. */
export function characters(work, { start, end } = { start: 0, end: work.characters.length }) {
  const found = [];
  for (let at = start; at < end; at++) {
    if (found.length && ACCENT.test(work.characters[at])) found.at(-1).end++;
    else if (work.characters[at].trim()) found.push({ start: at, end: at + 1 });
  }
  return found;
}

/** The range with one edge ("start" or "end") moved by a token, or finely by a character. */
export function nudged(work, range, edge, way, finely) {
  const edges = (finely ? characters(work) : work.tokens).map((step) => step[edge]);
  const to = way > 0 ? edges.find((at) => at > range[edge]) : edges.findLast((at) => at < range[edge]);
  const moved = trimmed(work, { ...rangeOf(range), [edge]: to ?? range[edge] });
  return moved.start < moved.end ? moved : rangeOf(range);
}

export const spanning = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

/** The range, grown or shrunk at its nearer edge to reach a word. */
export function reaching(range, word) {
  const atStart = word.start - range.start < range.end - word.end;
  return atStart ? { start: word.start, end: range.end } : { start: range.start, end: word.end };
}
