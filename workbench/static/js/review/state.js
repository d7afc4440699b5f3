// What is on the screen. Offsets are code points, as on the server, and never JavaScript's UTF-16 units.

import { say } from "./dom.js";

export const state = {
  sheet: null, // the section, as the server sent it
  work: null, // its tags and records as they are now; replaced, never changed
  checked: null, // the server's latest reading of a `work`: {work, rows, failures}
  selection: null, // {start, end}
  past: [],
  future: [],
  retyping: null, // the range whose text is being corrected
  picking: null, // the command that waits for a record to be named
  message: "",
};

const listeners = [];

export const onUpdate = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

export const overlap = (a, b) => a.start < b.end && b.start < a.end;

export const same = (a, b) => Boolean(a && b) && a.start === b.start && a.end === b.end;

export const rangeOf = ({ start, end }) => ({ start, end });

export const tagAt = (work, range) => work.tags.find((tag) => same(tag, range));

export const selectedTag = () => state.work && tagAt(state.work, state.selection);

export const printed = (work, { start, end }) => work.characters.slice(start, end).join("");

export const labels = () => state.sheet.type?.tagset.labels ?? [];

export const shapes = () => state.sheet.type?.tagset.shapes ?? [];

export const labelOf = (id) => labels().find((label) => label.id === id) ?? { id };

// The edition lends its year to the present capital, also where the tag set has no label for it.
export const titleOf = (id) => labelOf(id).title || (id === "last-date" ? say(id) : id);

export const hueOf = (id) => `hue-${Math.max(0, labels().indexOf(labelOf(id))) % 10}`;

/** Records go by letters, so that one key names any of the first 26. */
export const letter = (index) =>
  (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** The failed checks that still stand, each with the tags that it is about. */
export function failures() {
  const { checked, work } = state;
  return checked.failures.map((failure) => ({
    ...failure,
    dismissed: work.dismissed.includes(failure.key),
    tags: (failure.spans ?? []).map((index) => tagAt(work, checked.work.tags[index])).filter(Boolean),
  }));
}

const SURE = 0.8;

export const unsure = (tagOrRecord) => (tagOrRecord.confidence ?? 1) < SURE;

export const failing = () => new Set(failures().flatMap((failure) => (failure.dismissed ? [] : failure.tags)));

export function doubts() {
  const failed = failing();
  const { tags, records } = state.work;
  const doubtful = (tag) => unsure(tag) || failed.has(tag);
  // A record whose tags are sure may still be wrongly put together. Its first tag stands for it.
  const firsts = (records ?? [])
    .filter((record) => unsure(record) && !record.tags.some(doubtful))
    .map((record) => record.tags[0]);
  return tags.filter((tag) => doubtful(tag) || firsts.includes(tag));
}
