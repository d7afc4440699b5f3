// The tagged text, with each tag's label and records written under it.

import { $, fill, html, placed, say } from "./dom.js";
import { failing, hueOf, letter, overlap, printed, same, state, titleOf, unsure } from "./state.js";

/** The characters of a range as words and spaces, cut also where the selection begins and ends. */
function words(range, cuts) {
  const { work, selection, retyping } = state;
  const edges = [range.start, ...cuts.filter((at) => range.start < at && at < range.end), range.end];
  return edges.slice(1).map((end, index) => {
    const piece = { start: edges[index], end };
    if (piece.start === end) return null;
    if (retyping && overlap(piece, retyping)) return piece.start === retyping.start && retyping.field;
    const text = printed(work, piece);
    const chosen = selection && overlap(piece, selection);
    if (!text.trim()) return chosen ? html("span", { class: "chosen" }, text) : text;
    return html("span", { class: ["word", chosen && "chosen"], ...placed(piece) }, text);
  });
}

function tagged(tag, cuts, failed) {
  const { work, selection, sheet, retyping } = state;
  const selected = same(tag, selection);
  const letters = (work.records ?? []).flatMap((record, index) =>
    record.tags.includes(tag) ? letter(index) + (unsure(record) ? "?" : "") : [],
  );
  const signs = [failed && "!", (unsure(tag) || tag.uncertain) && "?", tag.adjusted && "↻"].filter(Boolean).join("");
  const handle = (edge) =>
    selected && sheet.editable && !retyping && html("span", { class: "handle", "data-edge": edge });
  const looks = [
    "tag",
    hueOf(tag.label),
    selected && "selected",
    (failed || unsure(tag)) && "doubt",
    tag.adjusted && "adjusted",
  ];
  return html(
    "span",
    { class: looks, "data-label": tag.label, ...placed(tag) },
    html("mark", {}, handle("start"), words(tag, cuts), handle("end")),
    // In attributes, so that the element's text is the section's and nothing else.
    html("small", { "data-gloss": `${signs} ${titleOf(tag.label)}`.trim(), "data-records": letters.join("") }),
  );
}

export function drawText() {
  const { work, selection, retyping, sheet } = state;
  const ranges = [...work.tokens, selection, retyping].filter(Boolean);
  const cuts = [...new Set(ranges.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const failed = failing();
  const parts = [];
  let reached = 0;
  for (const tag of work.tags) {
    if (retyping && overlap(tag, retyping) && !same(tag, retyping)) continue;
    parts.push(words({ start: reached, end: tag.start }, cuts), tagged(tag, cuts, failed.has(tag)));
    reached = tag.end;
  }
  parts.push(words({ start: reached, end: work.characters.length }, cuts));
  fill(
    $("text"),
    work.characters.length ? parts : (retyping?.field ?? html("em", { class: "quiet" }, say("no-text"))),
  ).lang = sheet.language;
}
