// The keyboard. Labels have the digits and sixteen letters; commands have e f j m n r s u x z.

import { run } from "./commands.js";
import { labels, printed, selectedTag, state } from "./state.js";

const KEYS = {
  enter: ["save"],
  "shift+enter": ["back"],
  escape: ["deselect"],
  arrowright: ["word", 1],
  arrowleft: ["word", -1],
  arrowdown: ["landmark", 1],
  arrowup: ["landmark", -1],
  pagedown: ["line", 1],
  pageup: ["line", -1],
  home: ["end", -1],
  end: ["end", 1],
  "shift+arrowright": ["edge", "end 1"],
  "shift+arrowleft": ["edge", "end -1"],
  "shift+arrowdown": ["edge", "start 1"],
  "shift+arrowup": ["edge", "start -1"],
  "alt+shift+arrowright": ["edge", "end 1 finely"],
  "alt+shift+arrowleft": ["edge", "end -1 finely"],
  "alt+shift+arrowdown": ["edge", "start 1 finely"],
  "alt+shift+arrowup": ["edge", "start -1 finely"],
  delete: ["remove"],
  backspace: ["remove"],
  n: ["doubt", 1],
  "shift+n": ["doubt", -1],
  e: ["retype"],
  "shift+e": ["retype", "whole"],
  u: ["uncertain"],
  "=": ["value"],
  x: ["dismiss"],
  m: ["move"],
  "shift+m": ["share"],
  r: ["split"],
  "shift+r": ["details"],
  j: ["join"],
  "shift+j": ["merge"],
  s: ["skip"],
  f: ["flag"],
  "shift+f": ["source"],
  "shift+s": ["similar"],
  "shift+u": ["history"],
  z: ["magnify"],
  "shift+z": ["whole-page"],
  "+": ["zoom", 1.4],
  "-": ["zoom", 1 / 1.4],
  "?": ["help"],
  "ctrl+z": ["undo"],
  "ctrl+shift+z": ["redo"],
  "ctrl+y": ["redo"],
};
const REPEATING = ["word", "landmark", "line", "edge", "zoom", "undo", "redo"];

function chord(event) {
  // The top row gives digits without Shift on a French keyboard too, and a Cyrillic one gives its Latin letters.
  const digit = !event.shiftKey && event.code.match(/^Digit(\d)$/)?.[1];
  const latin = /^[^\0-\x7f]$/.test(event.key) && event.code.match(/^Key(.)$/)?.[1];
  const key = (digit || latin || event.key).toLowerCase();
  const sign = key.length === 1 && !/[a-z]/.test(key); // whether it takes Shift depends on the keyboard
  return [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && !sign && "shift", key]
    .filter(Boolean)
    .join("+");
}

/** The second key of moving, sharing or merging. */
function picked(key) {
  const own = state.work.records?.findIndex((record) => record.tags.includes(selectedTag())) ?? -1;
  const way = { arrowup: -1, arrowleft: -1, arrowdown: 1, arrowright: 1 }[key];
  const name = key.replace("shift+", "");
  if (way) return [state.picking, own + way];
  if (/^[a-z]$/.test(name)) return [state.picking, name.charCodeAt(0) - 97];
  if (key === " " || key === "enter") return [state.picking, "new"];
  if (key === "delete" || key === "backspace") return ["leave"];
  return key === "escape" ? ["deselect"] : undefined;
}

function commandFor(key) {
  if (state.picking) return picked(key);
  const label = state.sheet && labels().find((label) => label.key === key && !label.retired && !label.merged_into);
  return KEYS[key] ?? (label && ["label", label.id]);
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (!event.key || event.defaultPrevented || target.closest("dialog, input, select, textarea")) return;
  if (["Enter", " "].includes(event.key) && target.closest("a, button, summary")) return;
  // With the focus on the scan or the table, the arrows scroll it.
  if (event.key.startsWith("Arrow") && target.matches("#scan, #records")) return;
  const command = commandFor(chord(event));
  if (!command) return;
  event.preventDefault();
  // A key held down must not verify sections that nobody has seen.
  if (!event.repeat || REPEATING.includes(command[0])) run(...command);
});

addEventListener("copy", (event) => {
  if (!state.sheet || !state.selection || String(getSelection()) || state.retyping) return;
  event.clipboardData.setData("text/plain", printed(state.work, state.selection));
  event.preventDefault();
});
