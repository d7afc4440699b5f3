// The records as a table, with their values and the checks that fail.

import { $, button, fill, html, placed, say, start } from "./dom.js";
import { recordsOf, shapeFor } from "./records.js";
import {
  failing,
  failures,
  hueOf,
  labelOf,
  letter,
  printed,
  selectedTag,
  shapes,
  state,
  titleOf,
  unsure,
} from "./state.js";

const NUMBERS = ["amount", "count"];
// To a French or German eye, 1.125 is over a thousand.
const DECIMAL_SIGN = (0.5).toLocaleString(document.documentElement.lang)[1];

/** Until the server has read the values, the rows show what is printed. */
function unreadRows(work) {
  const loose = work.tags.filter((tag) => !recordsOf(work, tag).length);
  const groups = [
    ...(work.records ?? []).map(({ tags }, record) => ({ tags, record })),
    ...loose.map((tag) => ({ tags: [tag] })),
  ];
  const cell = (tag) => ({ label: tag.label, printed: printed(work, tag), span: work.tags.indexOf(tag) });
  return groups.map(({ tags, record }) => ({ record, shape: shapeFor(tags)?.id ?? "", cells: tags.map(cell) }));
}

function shown({ label, value, printed }) {
  if (value == null) return printed;
  return NUMBERS.includes(labelOf(label).kind)
    ? value.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "\u202f")).replace(".", DECIMAL_SIGN)
    : value;
}

function value(cell, failed) {
  const tag = state.work.tags[cell.span];
  const inferred = cell.inferred && { title: say("inferred") };
  const text = inferred ? `[${shown(cell)}]` : shown(cell);
  if (!tag) return html("span", { class: "value quiet", ...inferred }, text);
  const sign = (when, glyph, name) => when && html("abbr", { title: say(name) }, glyph);
  return html(
    "span",
    {
      class: ["value", hueOf(tag.label), tag === selectedTag() && "selected", cell.value == null && "unread"],
      ...placed(tag),
      ...inferred,
    },
    text,
    sign(tag.typed, "✎", "typed"),
    sign(tag.uncertain, "?", "uncertain"),
    sign(failed.has(tag), "!", "failed"),
  );
}

function actions(record, index) {
  const tag = selectedTag();
  if (!tag || !state.sheet.editable || !record) return null;
  const offered = record.tags.includes(tag)
    ? ["leave"]
    : ["move", "share", recordsOf(state.work, tag).length && "merge"];
  const made = offered.filter(Boolean).map((name) => button(name, index, say(name), { tabindex: -1 }));
  return html("span", { class: "row-actions" }, made);
}

function row({ record: index, cells }, columns, failed) {
  const record = state.work.records?.[index];
  const chosen = Object.values(record?.attributes ?? {}).map((choice) => start.attributes[choice] ?? choice);
  const remarks = [...chosen, record?.note].filter(Boolean).join(" · ");
  const name =
    record &&
    button("details", index, letter(index) + (unsure(record) ? "?" : ""), {
      "aria-label": say("record", { letter: letter(index) }),
      class: "letter",
    });
  const column = (label) => {
    const own = cells.filter((cell) => cell.label === label);
    return html(
      "td",
      { class: labelOf(label).kind ?? "text" },
      own.map((cell) => value(cell, failed)),
    );
  };
  return html(
    "tr",
    { "data-record": record && index, class: record?.tags.includes(selectedTag()) && "current" },
    html("th", { scope: "row" }, name ?? html("abbr", { title: say("no-record") }, "–")),
    columns.map(column),
    html("td", { class: "remarks" }, remarks, actions(record, index)),
  );
}

function table(id, rows, failed) {
  const shape = shapes().find((shape) => shape.id === id);
  const used = new Set(rows.flatMap((row) => row.cells.map((cell) => cell.label)));
  const columns = [...new Set([...(shape?.labels ?? []), ...used])].filter((label) => used.has(label));
  const head = (label) => html("th", { scope: "col", class: labelOf(label).kind }, titleOf(label));
  return html(
    "table",
    { "aria-label": shape?.title || shape?.id || say("other-tags") },
    html("thead", {}, html("tr", {}, html("td"), columns.map(head), html("td"))),
    html(
      "tbody",
      {},
      rows.map((one) => row(one, columns, failed)),
    ),
  );
}

function check(failure) {
  const toggle = button("dismiss", failure.key, [
    say(failure.dismissed ? "undismiss" : "dismiss"),
    " ",
    html("kbd", {}, "X"),
  ]);
  const about = failure.tags[0] && placed(failure.tags[0]);
  return html(
    "li",
    { class: failure.dismissed && "dismissed" },
    html("span", { ...about }, failure.message),
    state.sheet.editable && toggle,
  );
}

export function drawTable() {
  const { work, checked } = state;
  const byShape = Map.groupBy(checked.work === work ? checked.rows : unreadRows(work), (row) => row.shape);
  const failed = failing();
  const tables = [...byShape].map(([shape, rows]) => table(shape, rows, failed));
  fill($("tables"), tables.length ? tables : state.sheet.type && html("p", { class: "quiet" }, say("no-tags")));
  fill($("checks"), failures().map(check));
}
