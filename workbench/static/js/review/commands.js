// Everything that a key or a button can do.

import { $, say } from "./dom.js";
import { change, correct, redo, undo } from "./editing.js";
import { forget } from "./outbox.js";
import * as panels from "./panels.js";
import { back, leave as leaveSection, open as openSection, unskip } from "./queue.js";
import { leave, merge, open, recordsOf, split, withCurrency } from "./records.js";
import { retype } from "./retyping.js";
import { lens, look } from "./scan.js";
import { available } from "./screen.js";
import { beyond, landmarks, nudged, unitAt, units } from "./select.js";
import { doubts, failures, overlap, rangeOf, same, selectedTag, state, tagAt, update } from "./state.js";
import { removeTags, resize, setLabel } from "./work.js";

export const select = (range) => update({ selection: range ? rangeOf(range) : null, message: "", picking: null });

const step = (places) => (way) => select(beyond(places(state.work), state.selection, Number(way)) ?? state.selection);

function doubt(way) {
  const found = beyond(doubts(), state.selection, Number(way)) ?? beyond(doubts(), null, Number(way));
  if (found) select(found);
  else update({ message: say("no-doubts") });
}

function line(way) {
  const words = [...$("text").querySelectorAll(".word")];
  const from = (words.find((word) => word.matches(".chosen")) ?? words[0])?.getBoundingClientRect();
  const others = words
    .map((word) => [word, word.getBoundingClientRect()])
    .filter(([, box]) => (box.y - from.y) * way > from.height / 2);
  const far = ([, box]) => Math.abs(box.y - from.y) * 100 + Math.abs(box.x - from.x);
  const start = Number(others.sort((a, b) => far(a) - far(b))[0]?.[0].dataset.start);
  select(unitAt(state.work, { start, end: start + 1 }) ?? state.selection);
}

/** Give the selection, and the tag that it is, another extent. */
export function extend(range) {
  const tag = selectedTag();
  if (!tag || !state.sheet.editable || state.sheet.rival || same(tag, range)) return select(range);
  correct((work) => resize(work, tagAt(work, tag), range), { selection: range });
}

function edge(argument) {
  const [which, way, finely] = argument.split(" ");
  if (state.selection) extend(nudged(state.work, state.selection, which, Number(way), finely));
  else step(units)(way);
}

/** A change of the selected tag's records. Tags that a person has placed are no longer the model's to move. */
const relink = (edit) =>
  change((work) => {
    const tag = tagAt(work, state.selection);
    work.records ??= [];
    edit(work, tag);
    delete tag.confidence;
  });

/** A command on the selected tag and a record. If no record is named yet, the next key or click names it. */
const withRecord = (name, edit) => (target) => {
  if (target === undefined) return update({ picking: name });
  const chosen = state.work.records?.[target];
  if (!chosen && target !== "new") return update({ picking: null });
  relink((work, tag) => edit(work, tag, chosen ? work.records[target] : open(work, [])));
};

function mergeWithPrevious() {
  const index = state.work.records?.findLastIndex((record) => record.tags.includes(selectedTag())) ?? -1;
  if (index > 0) run("merge", index - 1);
  else if (index < 0) run("move");
  else update({ message: say("no-previous") });
}

function dismiss(key) {
  const all = failures();
  const mine = all.filter((failure) => failure.tags.includes(selectedTag()));
  key ??= (mine.find((failure) => !failure.dismissed) ?? mine[0] ?? all.find((failure) => !failure.dismissed))?.key;
  if (key === undefined) return update({ message: say("no-failure") });
  change(
    (work) =>
      (work.dismissed = work.dismissed.includes(key)
        ? work.dismissed.filter((other) => other !== key)
        : [...work.dismissed, key]),
  );
}

function remove() {
  if (state.work.tags.some((tag) => overlap(tag, state.selection)))
    correct((work) => removeTags(work, state.selection));
}

function toggleUncertain(work) {
  const tag = tagAt(work, state.selection);
  tag.uncertain = !tag.uncertain;
  delete tag.confidence;
}

function move(work, tag, record) {
  for (const member of withCurrency(work, tag)) {
    leave(work, member);
    record.tags.push(member);
  }
}

// By what each needs. Those under "reading" only need a section on screen.
const COMMANDS = {
  always: {
    back,
    unskip,
    open: (id) => openSection(Number(id)),
    abandon: (id) => confirm(say("really-abandon")) && forget(Number(id)),
  },
  reading: {
    word: step(units),
    landmark: step(landmarks),
    line,
    doubt,
    edge,
    end: (way) => select(beyond(units(state.work), null, -way)),
    deselect: () => select(state.picking ? state.selection : null),
    zoom: (factor) => look({ zoom: lens.zoom * factor }),
    magnify: () => look({ zoom: lens.zoom > 1 ? 1 : 2.5 }),
    "whole-page": () => look({ whole: !lens.whole }),
    help: panels.help,
    similar: panels.similar,
    history: panels.history,
    keep: panels.keep,
  },
  section: {
    save: () => leaveSection("save"),
    skip: () => leaveSection("skip"),
    flag: panels.flag,
    dismiss,
    retype: (whole) => retype(whole ? undefined : (state.selection ?? undefined)),
    details: panels.details,
    source: panels.source,
    restore: panels.restore,
  },
  selection: { label: (id) => correct((work) => setLabel(work, state.selection, id)), remove },
  tag: {
    uncertain: () => change(toggleUncertain),
    value: panels.value,
    split: () => relink(split),
    join: mergeWithPrevious,
    move: withRecord("move", move),
    share: withRecord("share", (work, tag, record) => record.tags.push(...withCurrency(work, tag))),
    merge: withRecord("merge", (work, tag, record) =>
      recordsOf(work, tag)
        .slice(-1)
        .forEach((own) => merge(record, own)),
    ),
    leave: (index) =>
      relink((work, tag) => {
        for (const record of index === undefined ? work.records : [work.records[index]])
          record.tags = record.tags.filter((other) => other !== tag);
      }),
  },
  past: { undo },
  future: { redo },
};

export function run(name, argument) {
  const [need, commands] = Object.entries(COMMANDS).find(([, commands]) => name in commands);
  if (state.retyping) return;
  // Until the person has chosen between two versions, a change to the one would overwrite the other.
  if (state.sheet?.rival && !["always", "reading"].includes(need) && name !== "skip") return panels.compare();
  if (need === "always" || (need === "reading" ? state.sheet : available(need))) commands[name](argument);
  else if (state.sheet?.editable && ["selection", "tag"].includes(need)) update({ message: say(`needs-${need}`) });
}
