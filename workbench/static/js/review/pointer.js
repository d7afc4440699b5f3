// The mouse: selecting, dragging a tag's edge, pointing, and moving the scan about.

import { extend, run, select } from "./commands.js";
import { $, placeOf } from "./dom.js";
import { lens, look } from "./scan.js";
import { light } from "./screen.js";
import { characters, reaching, spanning, unitAt } from "./select.js";
import { overlap, same, state, update } from "./state.js";

const CLICK = 4; // pixels that a pointer may slip and still click

/** The token nearest to the pointer, or with Alt the character. */
function under({ clientX: x, clientY: y, altKey }) {
  const far = (box) => Math.max(box.left - x, x - box.right, 0) + 20 * Math.max(box.top - y, y - box.bottom - 12, 0);
  const nearest = (items) => items.map(([item, box]) => [item, far(box)]).sort((a, b) => a[1] - b[1])[0]?.[0];
  const word = nearest([...$("text").querySelectorAll(".word")].map((word) => [word, word.getBoundingClientRect()]));
  if (!word) return null;
  const place = placeOf(word);
  if (!altKey) return state.work.tokens.find((token) => overlap(token, place)) ?? place;
  const units = (end) => state.work.characters.slice(place.start, end).join("").length;
  const boxOf = ({ start, end }) => {
    const range = new Range();
    range.setStart(word.firstChild, units(start));
    range.setEnd(word.firstChild, units(end));
    return range.getBoundingClientRect();
  };
  return nearest(characters(state.work, place).map((character) => [character, boxOf(character)]));
}

/** Follow the pointer until it is let go. `done` is told whether it moved. */
function drag(pane, down, moved, done) {
  const over = new AbortController();
  let far = false;
  pane.setPointerCapture(down.pointerId);
  const follow = (event) => {
    far ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > CLICK;
    if (far) moved(event);
  };
  const end = () => {
    over.abort();
    done(far);
  };
  pane.addEventListener("pointermove", follow, over);
  for (const name of ["pointerup", "pointercancel"]) pane.addEventListener(name, end, over);
}

// Counted here: the text is drawn anew between two clicks, after which browsers send no "dblclick".
let clicks = 0;
$("text").addEventListener("mousedown", (event) => (clicks = event.detail));

$("text").addEventListener("pointerdown", (down) => {
  const onScrollbar = down.target === $("text") && down.offsetX > $("text").clientWidth;
  const word = !down.button && !state.retyping && !onScrollbar && under(down);
  clicks = 0;
  if (!word) return;
  const { edge } = down.target.dataset;
  const [before, tag] = [state.selection, down.target.closest(".tag")];
  if (down.shiftKey && before) return extend(reaching(before, word));
  const clicked = down.altKey ? word : tag ? placeOf(tag) : unitAt(state.work, word);
  const reach = (to) => {
    if (edge) return edge === "end" ? { start: before.start, end: to.end } : { start: to.start, end: before.end };
    return spanning(word, to);
  };
  const moved = (event) => {
    const selection = state.sheet && reach(under(event));
    if (selection?.start < selection?.end && !same(selection, state.selection))
      update({ selection, dragging: true, message: "" });
  };
  drag($("text"), down, moved, (far) => {
    const range = state.selection;
    state.dragging = false;
    if (!state.sheet) return;
    if (edge) state.selection = before;
    if (edge) extend(range);
    else if (clicks === 2 && !far) run("retype");
    else select(far && range !== before ? range : clicked);
  });
});

$("scan").addEventListener("pointerdown", (down) => {
  if (down.button || down.target === $("scan")) return;
  const [left, top] = [$("scan").scrollLeft + down.clientX, $("scan").scrollTop + down.clientY];
  const word = down.target.matches("rect") && placeOf(down.target);
  const pan = (event) => $("scan").scrollTo(left - event.clientX, top - event.clientY);
  drag($("scan"), down, pan, (far) => !far && word && !state.retyping && select(unitAt(state.work, word)));
});

$("scan").addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    look({ zoom: lens.zoom * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100) }, event);
  },
  { passive: false },
);

$("records").addEventListener("click", ({ target, detail }) => {
  const [row, value] = [target.closest("[data-record]"), target.closest("[data-start]")];
  if (state.picking && row) run(state.picking, row.dataset.record);
  else if (value && detail === 2) run("value");
  else if (value && !state.retyping) select(placeOf(value));
});

$("desk").addEventListener("pointerover", ({ target }) => {
  if (!state.sheet) return;
  const [spot, row] = [target.closest(".tag") ?? target.closest("[data-start]"), target.closest("[data-record]")];
  const place = spot && placeOf(spot);
  const tags = place
    ? state.work.tags.filter((tag) => overlap(tag, place))
    : state.work.records?.[row?.dataset.record]?.tags;
  light(tags?.length ? tags : place ? [place] : []);
});

// A click leaves the focus with the text, where Enter saves instead of pressing the same button again.
$("desk").addEventListener("mousedown", (event) => {
  if (event.target.closest("a, summary, textarea")) return;
  event.preventDefault();
  $("text").focus({ preventScroll: true });
});

addEventListener(
  "click",
  ({ target }) => {
    const control = target.closest("[data-command]");
    if (control && !(state.picking && target.closest("[data-record]")))
      run(control.dataset.command, control.dataset.argument);
  },
  true,
);
