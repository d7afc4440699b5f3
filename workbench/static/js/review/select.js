// Where the selection goes.

import { overlap, printed, rangeOf } from "./state.js";
import { trimmed } from "./work.js";

// Several tokens that are mostly wanted together: "735 000", "14./6. 1891", "Saint-Étienne".
const TOGETHER =
  /^(?:\d{1,3}(?:\s\d{3})+(?:,\d+)?(?!\d)|\d\d?\.\s?\/?\d\d?\.\s?(?:\d{4}|\d\d)(?!\d)|\p{L}+(?:\.?-\p{L}+)+)/u;
const LONGEST = 60;
const ACCENT = /\p{M}/u;

/** What the arrow keys step through: tags, and between them words, whole figures and signs. */
export function units(work) {
  const found = [];
  let [reached, next] = [0, 0];
  for (const token of work.tokens) {
    while (reached < token.end) {
      const start = Math.max(reached, token.start);
      const limit = work.tags[next]?.start ?? work.characters.length;
      const together = printed(work, { start, end: Math.min(limit, start + LONGEST) }).match(TOGETHER)?.[0] ?? "";
      const end = Math.min(limit, Math.max(token.end, start + [...together].length));
      found.push(limit <= start ? work.tags[next++] : { start, end });
      reached = found.at(-1).end;
    }
  }
  return found;
}

export const unitAt = (work, range) => units(work).find((unit) => overlap(unit, range));

/** The first of these places after the selection, or with `way` -1 the last before it. */
export function beyond(places, selection, way) {
  if (!selection) return places.at(way > 0 ? 0 : -1);
  return way > 0
    ? places.find((place) => place.start > selection.start)
    : places.findLast((place) => place.start < selection.start);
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
