// Correcting the text where it stands.

import { $, html, say } from "./dom.js";
import { content, redecode, replaceWork } from "./editing.js";
import { post } from "./server.js";
import { overlap, printed, rangeOf, state, update } from "./state.js";
import { fromView } from "./work.js";

export function retype(range = { start: 0, end: state.work.characters.length }) {
  const whole = range.end - range.start === state.work.characters.length;
  const field = html("textarea", {
    class: ["retyping", whole && "whole"],
    rows: 1,
    spellcheck: "false",
    "aria-label": say("retype"),
  });
  field.value = printed(state.work, range);
  const retyping = { ...rangeOf(range), field, before: field.value };
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key === "Enter" && event.shiftKey)) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter") finish(retyping);
    if (event.key === "Enter") event.preventDefault();
  });
  field.addEventListener("blur", () => document.hasFocus() && queueMicrotask(() => finish(retyping)));
  update({ retyping, message: say("retyping") });
  field.focus();
}

function close() {
  update({ retyping: null, message: "" });
  $("text").focus();
}

async function finish(retyping) {
  const { field, start, end, before } = retyping;
  if (state.retyping !== retyping || field.readOnly) return;
  if (field.value === before) return close();
  const { work, sheet } = state;
  // A text field turns every line end into a line feed.
  const typed = [...(printed(work, retyping).includes("\r\n") ? field.value.replaceAll("\n", "\r\n") : field.value)];
  const retyped = [...work.characters.slice(0, start), ...typed, ...work.characters.slice(end)].join("");
  field.readOnly = true;
  try {
    const carried = fromView(await post(`${sheet.id}/check/`, content({ retyped })));
    if (state.retyping !== retyping) return;
    const shift = (at) => (at < end ? at : at + start + typed.length - end);
    carried.cleared = work.cleared
      .filter((range) => !overlap(range, retyping))
      .map((range) => ({ ...range, start: shift(range.start), end: shift(range.end - 1) + 1 }));
    const place = { start, end: start + typed.length };
    const selection = field.matches(".whole")
      ? null
      : (carried.tags.find((tag) => overlap(tag, place)) ?? carried.tokens.find((token) => overlap(token, place)));
    replaceWork(carried, { retyping: null, selection: selection ? rangeOf(selection) : null });
    $("text").focus();
    redecode();
  } catch (refusal) {
    field.readOnly = false;
    update({ message: `${refusal.message} ${say("retype-again")}` });
  }
}
