// Keeping the page in step with the state.

import { $, button, fill, html, placeOf, say, start } from "./dom.js";
import { letters, outbox, pending } from "./outbox.js";
import { drawBoxes, drawScan, forgetPane, lens } from "./scan.js";
import {
  doubts,
  failures,
  hueOf,
  labelOf,
  labels,
  onUpdate,
  overlap,
  printed,
  selectedTag,
  state,
  titleOf,
} from "./state.js";
import { drawTable } from "./table.js";
import { drawText } from "./text.js";

const MIDDLING = 250; // characters
const LONG = 600;
const VALUES_WAIT = 150; // ms for which the table waits for its values, so that it does not flicker

let drawn = {};
let tableTimer;

function drawHeading({
  company,
  heading,
  source: [title, year, page],
  entry,
  reason,
  state: standing,
  author,
  language,
}) {
  fill($("company"), html("a", { href: entry, lang: company && language }, company || say("no-company")));
  $("heading").textContent = heading || state.sheet.type?.tagset.title || "";
  $("source").textContent = [title, year, page && say("page", { number: page })].filter(Boolean).join(", ");
  const badge =
    standing &&
    html("span", { class: `state ${standing}` }, [start.states[standing], author].filter(Boolean).join(" · "));
  fill($("reason"), badge || reason);
  document.title = [company, heading, "Yearbook Workbench"].filter(Boolean).join(" · ");
}

function drawNotices({ note, holder, settle, successors, editable }) {
  const notice = (...content) => html("p", { class: "notice" }, content);
  const link = ([id, heading, text]) => [" ", html("a", { href: `/review/${id}/` }, `${heading} ${text}…`)];
  fill(
    $("notices"),
    note && notice(say("note", { note })),
    settle && editable && notice(html("a", { href: settle }, say("settle"))),
    holder && editable && notice(say("held", { name: holder })),
    successors ? notice(say("retired"), ...successors.flatMap(link)) : !editable && notice(say("read-only")),
  );
}

function drawPalette() {
  const offered = labels().filter((label) => !label.retired && !label.merged_into);
  const entry = ({ id, key, guideline }) =>
    button("label", id, [html("kbd", {}, key?.toUpperCase() ?? "·"), titleOf(id)], {
      class: hueOf(id),
      title: guideline,
      "data-needs": "selection",
    });
  fill($("palette"), offered.map(entry));
}

function drawSheet(sheet) {
  const desk = $("desk");
  const layout = [
    !sheet.regions.length && "no-scan",
    state.work.characters.length > MIDDLING && "middling",
    state.work.characters.length > LONG && "long",
    !sheet.editable && "read-only",
  ];
  const looks = layout.filter(Boolean).join(" ");
  if (desk.className !== looks) forgetPane();
  desk.className = looks;
  drawHeading(sheet);
  drawNotices(sheet);
  if (JSON.stringify(sheet.type) !== JSON.stringify(drawn.sheet?.type)) drawPalette();
  if (sheet.id !== drawn.sheet?.id) {
    Object.assign(lens, { zoom: 1, whole: false });
    for (const pane of drawn.scrolled ?? []) pane.scrollTo(0, 0);
  }
  drawScan();
}

/** Whether what a command needs is there. */
export const available = (need) =>
  ({
    section: true,
    selection: state.selection,
    tag: selectedTag(),
    past: state.past.length,
    future: state.future.length,
  })[need] && state.sheet?.editable;

function drawControls() {
  const { selection, work, picking, message } = state;
  const tag = selectedTag();
  for (const control of $("desk").querySelectorAll("[data-needs]"))
    control.ariaDisabled = !available(control.dataset.needs);
  for (const control of $("palette").children) control.ariaPressed = control.dataset.argument === tag?.label;
  $("uncertain").ariaPressed = Boolean(tag?.uncertain);
  $("doubts").textContent = doubts().length;
  $("records").classList.toggle("picking", Boolean(picking));
  const failed = failures().find((failure) => !failure.dismissed && failure.tags.includes(tag));
  const about = tag && [
    html("strong", {}, `${printed(work, tag)}: ${titleOf(tag.label)}. `),
    failed?.message ?? labelOf(tag.label).guideline,
  ];
  const advice = !state.sheet.editable
    ? ""
    : selection
      ? say("selected", { text: printed(work, selection).slice(0, 60) })
      : say("begin");
  fill($("hint"), picking ? say(`pick-${picking}`) : message || about || advice).classList.toggle(
    "news",
    Boolean(picking || message),
  );
}

function draw() {
  const { sheet, work, checked, selection, retyping } = state;
  $("desk").hidden = !sheet;
  if (!sheet) {
    delete $("desk").dataset.sectionId;
    drawn = {};
    return drawStatus();
  }
  if (sheet !== drawn.sheet) drawSheet(sheet);
  else drawBoxes();
  // Drawing the text again would take the caret out of the field.
  if (!retyping || retyping !== drawn.retyping) drawText();
  clearTimeout(tableTimer);
  if (checked.work === work) drawTable();
  else tableTimer = setTimeout(() => state.sheet && drawTable(), VALUES_WAIT);
  drawControls();
  drawStatus();
  if (selection && selection !== drawn.selection && !state.dragging) {
    for (const pane of ["scan", "text", "tables"])
      $(pane).querySelector(".selected, .chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  $("desk").dataset.sectionId = sheet.id;
  drawn = { sheet, selection, retyping, scrolled: sheet.id === drawn.sheet?.id ? drawn.scrolled : new Set() };
}

let troubles;

function drawStatus() {
  const waiting = pending();
  const refused = [...letters.values()].filter((letter) => letter.refused);
  const { trouble, unkept } = outbox;
  const stuck = trouble && waiting.length > 0;
  const drafted = state.sheet && state.work !== state.sheet.work;
  const status = stuck || refused.length ? "unsaved" : waiting.length ? "saving" : drafted ? "draft" : "saved";
  if ($("status").dataset.status !== status) fill($("status"), say(status)).dataset.status = status;
  $("tally").textContent = outbox.saved ? say("tally", { count: outbox.saved }) : "";

  const now = JSON.stringify([stuck && [trouble.status, waiting.length], refused.map((letter) => letter.id)]);
  if (now === troubles) return;
  troubles = now;
  const signIn =
    trouble?.status === "signed-out" && html("a", { href: start.signIn, target: "_blank" }, say("sign-in"));
  const alarm = (...content) => html("p", { class: "notice error" }, content);
  fill(
    $("troubles"),
    stuck && alarm(trouble.message, " ", say(unkept ? "unkept" : "kept", { count: waiting.length }), " ", signIn),
    refused.map(({ id, title, refused: cause }) =>
      alarm(
        say("refused", { title, cause }),
        " ",
        button("open", id, say("compare")),
        " ",
        button("abandon", id, say("abandon")),
      ),
    ),
  );
}

/** Light the same characters in the text, the scan and the table. */
export function light(ranges) {
  for (const node of $("desk").querySelectorAll("[data-start]")) {
    node.classList.toggle(
      "lit",
      ranges.some((range) => overlap(range, placeOf(node))),
    );
  }
}

onUpdate(draw);
outbox.onChange = drawStatus;
// Noted as it happens: asking a pane how far it has scrolled would cost a layout on the way to the next section.
addEventListener("scroll", ({ target }) => target instanceof Element && drawn.scrolled?.add(target), true);
