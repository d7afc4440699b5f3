// Changing the tags: undo, drafts, fresh values, and the model's second thoughts.

import { say } from "./dom.js";
import { send } from "./outbox.js";
import { recordsOf } from "./records.js";
import { attempt } from "./server.js";
import { printed, selectedTag, state, update } from "./state.js";
import { adopt, edited, fromView, toTagged } from "./work.js";

const CHECK_AGAIN = 5000;

export function content(more = {}) {
  const { sheet, work } = state;
  return { tagged: toTagged(work), based_on: sheet.version, suggestion: sheet.suggestion, ...more };
}

/** So that a reload comes back to this section. */
export const bookmark = () =>
  history.replaceState(null, "", `/review/${state.sheet?.id ?? ""}/`.replace("//", "/") + location.search);

/** Have the server read the values and run the checks. */
export async function check() {
  const { sheet, work } = state;
  const view = await attempt(`${sheet.id}/check/`, content());
  if (state.work !== work) return;
  if (!view) return setTimeout(() => state.work === work && check(), CHECK_AGAIN);
  const { tokens, boxes } = fromView(view);
  Object.assign(work, { tokens, boxes }); // work that came back without a connection has lacked them until now
  update({ checked: { work, rows: view.rows, failures: view.failures } });
}

function moveTo(changes) {
  update({ message: "", picking: null, ...changes });
  if (state.work === state.sheet.work) send(state.sheet, "discard", {});
  else send(state.sheet, "draft", content());
  bookmark();
  check();
}

export function replaceWork(work, changes = {}) {
  moveTo({ work, past: [...state.past, { work: state.work, selection: state.selection }], future: [], ...changes });
}

export const change = (edit, changes) => replaceWork(edited(state.work, edit), changes);

/** A change from which the model may learn something about the other tags. */
export function correct(edit, changes) {
  change(edit, changes);
  redecode();
}

/** People read forwards. What stands before the corrected record and its neighbour has been passed as right. */
function alreadyRead() {
  const { work, selection } = state;
  const neighbour = selection && work.tags.findLast((tag) => tag.end <= selection.start);
  const record = recordsOf(work, selectedTag()).flatMap((record) => record.tags);
  return neighbour ? Math.min(...[neighbour, ...record].map((tag) => tag.start)) : 0;
}

export async function redecode() {
  const { sheet, work } = state;
  // Once a person has been through a section, what has no tag is meant to have none.
  if (sheet.reviewed || sheet.overruled) return;
  const cleared = work.cleared.filter((range) => !range.label).map(({ start, end }) => [start, end]);
  const from = alreadyRead();
  const answer = await attempt(`${sheet.id}/redecode/`, { tagged: toTagged(work), cleared });
  if (
    !answer ||
    state.work !== work ||
    state.retyping ||
    state.picking ||
    state.dragging ||
    document.querySelector("dialog[open]")
  )
    return;
  let outcome;
  const revised = edited(work, (copy) => (outcome = adopt(copy, answer.spans ?? [], from)));
  if (!outcome.changed && !outcome.removed.length) return;
  const removed = outcome.removed.map((tag) => printed(work, tag)).join(" · ");
  const news = [
    outcome.changed && say("adjusted", { count: outcome.changed }),
    removed && say("untagged", { removed }),
    say("take-back"),
  ];
  replaceWork(revised, { message: news.filter(Boolean).join(" ") });
  state.past.at(-1).byModel = true;
}

export function undo() {
  const { work, selection, byModel } = state.past.at(-1);
  // Otherwise the next correction would bring the same changes back.
  if (byModel) state.sheet.overruled = true;
  moveTo({
    work,
    selection,
    past: state.past.slice(0, -1),
    future: [...state.future, { work: state.work, selection: state.selection }],
  });
}

export function redo() {
  replaceWork(state.future.at(-1).work, {
    selection: state.future.at(-1).selection,
    future: state.future.slice(0, -1),
  });
}
