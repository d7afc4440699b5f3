// What opens over the section: help, similar sections, history, and the small forms.

import { $, fill, html, say, start } from "./dom.js";
import { change, content, redecode, replaceWork } from "./editing.js";
import { deliver, forget, send } from "./outbox.js";
import { forgetAhead, leave, open, sitting } from "./queue.js";
import { shapeFor } from "./records.js";
import { post } from "./server.js";
import { letter, printed, selectedTag, shapes, state, tagAt, update } from "./state.js";
import { fromView } from "./work.js";

/** Open a dialog. `submit` gets its form's fields, and keeps it open by throwing. */
function ask(dialog, submit) {
  const problem = fill(dialog.querySelector(".problem"));
  let busy = false;
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      const answer =
        event.submitter?.formMethod === "dialog" ||
        submit(Object.fromEntries(new FormData(event.target, event.submitter)));
      if (answer instanceof Promise) await answer;
      dialog.close();
    } catch (refusal) {
      fill(problem, refusal.message).scrollIntoView({ block: "nearest" });
    }
    busy = false;
  };
  dialog.showModal();
}

/** A panel that the server writes. It opens at once, so that no key meant for it reaches the section. */
async function panel(name, request, submit) {
  const body = fill($("panel-body"), say("loading"));
  const asked = (body.asked = Symbol());
  $("panel").dataset.name = name;
  ask($("panel"), submit);
  try {
    const written = await post(`${state.sheet.id}/${name}/`, request);
    if (body.asked !== asked) return;
    body.innerHTML = written;
    (body.querySelector("[autofocus]") ?? body).focus();
  } catch (refusal) {
    fill(body, refusal.message);
  }
}

export const help = () => panel("guide");

const looking = () => ({ work: content(), selection: state.selection && [state.selection.start, state.selection.end] });

export const similar = () => panel("similar", looking());

export const history = () => panel("history");

/** Change the section itself, then show what has become of it. */
async function alter(path, request) {
  const { id } = state.sheet;
  await deliver(id);
  const [first] = await post(`${id}/${path}/`, request);
  await forgetAhead();
  $("panel").close();
  await open(first, { replaced: true });
  if (state.work && !state.work.tags.length) redecode();
}

export function restore(version) {
  if (state.work !== state.sheet.work && !confirm(say("really-restore"))) return;
  const refused = (refusal) => fill($("panel").querySelector(".problem"), refusal.message).scrollIntoView();
  alter("restore", { version: Number(version), based_on: state.sheet.version }).catch(refused);
}

export function source() {
  const request = { ...looking(), edited: state.work !== state.sheet.work };
  panel("source", request, ({ action, type, name = "", heading }) =>
    alter("fix", { ...request, action, name, type: Number(type) || null, heading: Boolean(heading) }),
  );
}

export const compare = () => panel("compare", { tagged: state.sheet.rival.tagged });

sitting.onConflict = compare;

export function keep(whose) {
  const { sheet } = state;
  const { rival } = sheet;
  sheet.rival = null;
  $("panel").close();
  forget(sheet.id);
  if (whose === "mine") return replaceWork(fromView(rival), { message: say("mine-kept") });
  send(sheet, "discard", {});
  update({ future: [{ work: fromView(rival), selection: null }], message: say("theirs-kept") });
}

export function flag() {
  $("flag").querySelector("textarea").value = state.sheet.note;
  ask($("flag"), (fields) => leave("save", fields));
}

export function value() {
  const tag = selectedTag();
  const field = $("value").querySelector("input");
  field.value = tag.typed ?? "";
  $("value-printed").textContent = printed(state.work, tag);
  ask($("value"), ({ typed }) =>
    change((work) => Object.assign(tagAt(work, tag), { typed: typed.trim() || undefined, confidence: undefined })),
  );
  field.select();
}

export function details(index = state.work.records?.findLastIndex((record) => record.tags.includes(selectedTag()))) {
  const record = state.work.records?.[index];
  if (!record) return update({ message: say("needs-record") });
  const read = state.checked.work === state.work && state.checked.rows.find((row) => row.record === Number(index));
  const shape = shapes().find((shape) => shape.id === read?.shape) ?? shapeFor(record.tags);
  const attributes = Object.entries(shape?.attributes ?? {});
  const worded = (term) => start.attributes[term] ?? term;
  const choice = (name, value) => {
    const checked = (record.attributes?.[name] ?? "") === value;
    return html(
      "label",
      {},
      html("input", { type: "radio", name: `:${name}`, value, checked }),
      value ? worded(value) : say("unsaid"),
    );
  };
  const group = ([name, values]) =>
    html(
      "fieldset",
      {},
      html("legend", {}, worded(name)),
      ["", ...values].map((value) => choice(name, value)),
    );
  fill($("details-title"), say("record", { letter: letter(Number(index)) }));
  fill($("attributes"), attributes.map(group));
  $("details").querySelector("[name=note]").value = record.note ?? "";
  ask($("details"), (fields) =>
    change((work) => {
      const chosen = {
        ...record.attributes,
        ...Object.fromEntries(attributes.map(([name]) => [name, fields[`:${name}`]])),
      };
      Object.assign(work.records[index], {
        note: fields.note.trim(),
        attributes: Object.fromEntries(Object.entries(chosen).filter(([, value]) => value)),
      });
      for (const tag of work.records[index].tags) delete tag.confidence;
    }),
  );
  $("details").querySelector(":checked")?.focus();
}

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener(
    "close",
    () => document.querySelector("dialog[open]") || $("text").focus({ preventScroll: true }),
  );
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
    event.preventDefault();
    event.target.form.requestSubmit(event.target.form.querySelector(".primary"));
  });
}
