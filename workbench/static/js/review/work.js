// A section's tags as the screen edits them. A record holds the tags themselves, so no index can go stale.

import { join, linkAll, tidy } from "./records.js";
import { overlap, printed, rangeOf } from "./state.js";

export function fromView({ tagged, tokens, boxes }) {
  const tags = (tagged.spans ?? []).map((span) => ({ ...span }));
  const records = tagged.records?.map(({ spans, ...rest }) => ({ ...rest, tags: spans.map((index) => tags[index]) }));
  return {
    characters: [...tagged.text],
    tokens: tokens.map(([start, end]) => ({ start, end })),
    boxes,
    tags,
    records: records ?? null, // null: the links are unknown
    dismissed: tagged.dismissed ?? [],
    cleared: [], // where the person wants no tag, or with `label` none of that label, whatever the model thinks
  };
}

export function toTagged(work) {
  const spans = work.tags.map(({ adjusted, ...span }) => span);
  const indexes = (tags) => tags.map((tag) => work.tags.indexOf(tag));
  const records = work.records?.map(({ tags, ...rest }) => ({ ...rest, spans: indexes(tags) }));
  return { text: work.characters.join(""), spans, records, dismissed: work.dismissed };
}

/** A copy of the work, after `edit` has had its way with it. */
export function edited(work, edit) {
  const { tags, records, dismissed, cleared } = work;
  const copy = { ...work, ...structuredClone({ tags, records, dismissed, cleared }) };
  for (const tag of copy.tags) delete tag.adjusted;
  if (!copy.records) linkAll(copy);
  edit(copy);
  copy.tags.sort((a, b) => a.start - b.start);
  tidy(copy);
  for (const record of copy.records ?? []) {
    if (record.tags.some((tag) => tag.confidence == null)) delete record.confidence;
  }
  return copy;
}

function drop(work, tag) {
  work.tags = work.tags.filter((other) => other !== tag);
  for (const record of work.records ?? []) record.tags = record.tags.filter((other) => other !== tag);
}

export function removeTags(work, range) {
  const covered = work.tags.filter((tag) => overlap(tag, range));
  for (const tag of covered) drop(work, tag);
  work.cleared.push(...[range, ...covered].map(rangeOf));
}

export function trimmed(work, { start, end }) {
  while (start < end && !work.characters[start].trim()) start++;
  while (start < end && !work.characters[end - 1].trim()) end--;
  return { start, end };
}

/** A value typed for other words must not outlive them, and a tag that a person has set is no longer the machine's. */
function place(tag, range) {
  Object.assign(tag, rangeOf(range));
  delete tag.confidence;
  delete tag.typed;
}

/** Give a tag these characters. Other tags keep what lies outside them, unless that is only punctuation. */
export function resize(work, tag, range) {
  for (const other of work.tags.filter((other) => other !== tag && overlap(other, range))) {
    const rest = trimmed(
      work,
      other.start < range.start ? { ...other, end: range.start } : { ...other, start: range.end },
    );
    if (/[\p{L}\p{N}\p{Sc}]/u.test(printed(work, rest))) place(other, rest);
    else drop(work, other);
  }
  const shed = [
    { start: tag.start, end: range.start },
    { start: range.end, end: tag.end },
  ].map((part) => ({ ...part, label: tag.label }));
  work.cleared = [...work.cleared, ...shed].filter((part) => part.start < part.end && !overlap(part, range));
  place(tag, range);
}

/** Tag a range. Where it takes in a tag with that label, or is one, that tag keeps its records. */
export function setLabel(work, range, label) {
  const inside = work.tags.filter((tag) => range.start <= tag.start && tag.end <= range.end);
  const tag = inside.find((tag) => tag.label === label) ?? inside[0] ?? rangeOf(range);
  const relabelled = tag.label !== label;
  if (!inside.length) work.tags.push(tag);
  if (!inside.length || tag.start !== range.start || tag.end !== range.end) resize(work, tag, range);
  tag.label = label;
  delete tag.confidence;
  if (relabelled) join(work, tag);
}

/** Take over the model's view of the untouched tags, from the character `from` on. */
export function adopt(work, spans, from) {
  const free = (tag) => tag.confidence != null && tag.start >= from;
  const refused = (span) => work.cleared.some((range) => range.label === span.label && overlap(range, span));
  const theirs = spans.filter((span) => free(span) && !refused(span));
  const untouched = new Set(work.tags.filter(free));
  const touched = work.tags.filter((tag) => !free(tag));
  const moved = [];
  let changed = 0;
  for (const span of theirs.filter((span) => !touched.some((tag) => overlap(tag, span)))) {
    const near = [...untouched].filter((tag) => overlap(tag, span));
    const tag = near.find((tag) => tag.label === span.label) ?? near[0] ?? {};
    if (!untouched.delete(tag)) work.tags.push(tag);
    if (tag.label !== span.label) moved.push(tag);
    if (["start", "end", "label"].some((name) => tag[name] !== span[name])) {
      tag.adjusted = true;
      changed++;
    }
    Object.assign(tag, span);
  }
  for (const tag of untouched) drop(work, tag);
  for (const tag of moved) join(work, tag);
  return { changed, removed: [...untouched] };
}
