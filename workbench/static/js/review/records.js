// Which tags belong together.

import { labelOf, printed, shapes } from "./state.js";

const SENTENCE_END = /[;；。]|\p{L}{5}\.\s+\p{Lu}\p{Ll}|\d{3}\.[\s—-]+\p{Lu}\p{Ll}{3}/u;
const ACROSS_SENTENCES = 60; // counted as so many characters of distance
const BESIDE = 3; // characters between an amount and its currency

const kindOf = (tag) => labelOf(tag.label).kind;
const isCurrency = (tag) => kindOf(tag) === "currency";
const gap = (a, b) => Math.max(a.start - b.end, b.start - a.end);
const least = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);

export const recordsOf = (work, tag) => (work.records ?? []).filter((record) => record.tags.includes(tag));

const shared = (work, tag) => recordsOf(work, tag).length > 1;
const annotated = (record) => record.note || Object.keys(record.attributes ?? {}).length;

function distance(work, a, b) {
  const between = { start: Math.max(0, Math.min(a.end, b.end) - 4), end: Math.max(a.start, b.start) + 4 };
  return gap(a, b) + (SENTENCE_END.test(printed(work, between)) ? ACROSS_SENTENCES : 0);
}

/** The smallest record shape that has room for all these tags. */
export function shapeFor(tags) {
  const holds = (shape, tag) => shape.labels.some((id) => (labelOf(id).merged_into || id) === tag.label);
  const roomy = shapes().filter((shape) => tags.every((tag) => isCurrency(tag) || holds(shape, tag)));
  return least(roomy, (shape) => shape.labels.length);
}

/** A shared tag is only lent, so the record can still take one of its own. */
function hasRoom(work, record, tag) {
  const others = record.tags.filter((other) => other !== tag);
  const taken = others.some((other) => other.label === tag.label && !shared(work, other));
  return !taken && others.some((other) => !isCurrency(other)) && shapeFor([...others, tag]);
}

export function leave(work, tag) {
  for (const record of work.records) record.tags = record.tags.filter((other) => other !== tag);
}

export function open(work, tags) {
  const record = { tags };
  work.records.push(record);
  return record;
}

function amountOf(work, currency) {
  const amounts = work.tags.filter((tag) => kindOf(tag) === "amount");
  return least(amounts, (amount) => gap(amount, currency));
}

/** The currency printed with an amount goes wherever that goes. */
export function withCurrency(work, tag) {
  const its = (other) => isCurrency(other) && gap(other, tag) <= BESIDE && amountOf(work, other) === tag;
  return [tag, ...work.tags.filter(its)];
}

/** Put a new or relabelled tag in the nearest record that has room for it, or else in one of its own. */
export function join(work, tag) {
  if (!work.records || !shapes().length) return;
  const homes = recordsOf(work, tag);
  const alone = (record) => record.tags.every((other) => other === tag || isCurrency(other));
  if (homes.some((record) => hasRoom(work, record, tag) || (alone(record) && annotated(record)))) return;
  const party = withCurrency(work, tag);
  for (const member of party) leave(work, member);
  if (isCurrency(tag)) {
    const amount = amountOf(work, tag);
    if (amount) for (const record of recordsOf(work, amount)) record.tags.push(tag);
    return;
  }
  if (!shapeFor([tag])) return;
  const linked = work.tags.filter((other) => !isCurrency(other) && recordsOf(work, other).length);
  const ordered = linked.sort((a, b) => a.start - b.start);
  const before = ordered.findLast((other) => other.start < tag.start);
  const after = ordered.find((other) => other.start > tag.start);
  const choices = [before, after].flatMap((neighbour) => {
    const fitting = recordsOf(work, neighbour).filter((record) => hasRoom(work, record, tag));
    return fitting.map((record) => ({ record, far: distance(work, neighbour, tag) }));
  });
  const home = least(choices, (choice) => choice.far)?.record ?? open(work, lent(work, before, tag));
  home.tags = [...home.tags.filter((other) => other.label !== tag.label), ...party];
}

/** "En 1949 à 70 millions, puis à 90 millions": the second amount shares the date of the first. */
function lent(work, before, tag) {
  if (kindOf(tag) !== "amount" || !before || distance(work, before, tag) >= ACROSS_SENTENCES) return [];
  const twin = recordsOf(work, before).find((record) => record.tags.some((other) => other.label === tag.label));
  return twin?.tags.filter((other) => kindOf(other) === "date" && other.start < before.start) ?? [];
}

export function linkAll(work) {
  if (!shapes().length) return;
  work.records = [];
  for (const tag of work.tags) join(work, tag);
}

/** Begin a new record at this tag. Where the rest of its record would have no date, the two share it. */
export function split(work, tag) {
  const [record] = recordsOf(work, tag).slice(-1);
  if (!record) return open(work, withCurrency(work, tag));
  const from = Math.min(...withCurrency(work, tag).map((member) => member.start));
  const head = record.tags.filter((other) => other.start < from);
  const tail = record.tags.filter((other) => other.start >= from);
  const repeats = tail.some((other) => !isCurrency(other) && head.some((first) => first.label === other.label));
  const dates =
    repeats && !tail.some((other) => kindOf(other) === "date") ? head.filter((other) => kindOf(other) === "date") : [];
  if (!head.length) return;
  record.tags = head;
  open(work, [...dates, ...tail]);
}

export function merge(into, record) {
  if (into === record) return;
  into.tags.push(...record.tags.splice(0));
  into.attributes = { ...record.attributes, ...into.attributes };
  into.note = [into.note, record.note].filter(Boolean).join(" ");
}

/** No empty records, and the rest in the order of the text. */
export function tidy(work) {
  if (!work.records) return;
  for (const record of work.records) record.tags = [...new Set(record.tags)].sort((a, b) => a.start - b.start);
  work.records = work.records.filter((record) => record.tags.length);
  const first = new Map(work.records.map((r) => [r, (r.tags.find((tag) => !shared(work, tag)) ?? r.tags[0]).start]));
  work.records.sort((a, b) => first.get(a) - first.get(b));
}
