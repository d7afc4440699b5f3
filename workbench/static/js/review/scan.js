// The scan, cropped to the section.

import { $, fill, html, placed, say, svg } from "./dom.js";
import { hueOf, overlap, printed, state } from "./state.js";

const KEPT_PAGES = 5;
const LARGEST_CANVAS = 4096;
const CAPTION = 26; // pixels
const ABOVE = 250; // at most this many pixels of the page shown before the section, where the company's name often stands

const bitmaps = new Map();
export const lens = { zoom: 1, whole: false };

/** Decoding a page takes longer than all the rest of showing a section, so it is done ahead. */
export function bitmapOf({ image }) {
  const bitmap =
    bitmaps.get(image) ??
    fetch(image)
      .then((response) => response.blob())
      .then(createImageBitmap)
      .catch(() => void bitmaps.delete(image));
  bitmaps.delete(image);
  bitmaps.set(image, bitmap);
  if (bitmaps.size > KEPT_PAGES) bitmaps.delete(bitmaps.keys().next().value);
  return bitmap;
}

/** The part of each region's page to show: the section, and as much around it as there is room for. */
function crops(regions, pane) {
  if (lens.whole) {
    const pages = regions.filter((region, index) => regions[index - 1]?.page !== region.page);
    return pages.map((region) => [region, [0, 0, ...region.size]]);
  }
  let room = pane.height;
  return regions.map((region, index) => {
    const [left, top, right, bottom] = region.box;
    const margin = (right - left) * 0.025;
    const [x, width] = [
      Math.max(0, left - margin),
      Math.min(region.size[0], right + margin) - Math.max(0, left - margin),
    ];
    const scale = pane.width / width;
    const above = index || regions.length > 1 ? 0 : Math.min(ABOVE, (room - (bottom - top) * scale) / 2);
    const y = Math.max(0, top - Math.max(index ? margin : 3 * margin, above / scale));
    room -= (bottom + margin - y) * scale + (index ? CAPTION : 1);
    const below = margin + (index === regions.length - 1 ? Math.max(0, room) / scale : 0);
    return [region, [x, y, width, Math.min(region.size[1], bottom + below) - y]];
  });
}

async function paint(canvas, region, crop) {
  const bitmap = await bitmapOf(region);
  if (!bitmap) return canvas.closest("figure").append(html("p", { class: "notice" }, say("no-scan")));
  const scale = bitmap.width / region.size[0];
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = crop[2] * scale > 2 * canvas.width ? "medium" : "low";
  context.drawImage(bitmap, ...crop.map((length) => length * scale), 0, 0, canvas.width, canvas.height);
}

function figure([region, crop], index, shown, pane) {
  const pixels = Math.min(pane.width * lens.zoom * devicePixelRatio, LARGEST_CANVAS);
  const canvas = html("canvas", { width: Math.round(pixels), height: Math.ceil((pixels * crop[3]) / crop[2]) });
  const lit = lens.whole ? state.sheet.regions.filter((other) => other.page === region.page) : [region];
  const outline = ([left, top, right, bottom], by = 0) =>
    `M${left - by} ${top - by}H${right + by}V${bottom + by}H${left - by}z`;
  const veil = outline([0, 0, ...region.size]) + lit.map(({ box }) => outline(box, (box[2] - box[0]) * 0.012)).join("");
  const overlay = svg(
    "svg",
    { viewBox: crop.join(" ") },
    svg("path", { class: "veil", d: veil }),
    svg("g", { "data-page": region.page }),
  );
  const turned = region.page !== shown[index - 1]?.[0].page;
  const caption =
    index > 0 && (turned ? say("page", { number: region.number || region.page + 1 }) : say("next-column"));
  const made = html(
    "figure",
    {},
    caption && html("figcaption", {}, caption),
    html("div", { "aria-hidden": "true" }, canvas, overlay),
  );
  made.style.width = `${lens.zoom * 100}%`;
  paint(canvas, region, crop);
  return made;
}

let pane;

export function drawScan() {
  pane ??= { width: $("scan").clientWidth, height: $("scan").clientHeight };
  const shown = crops(state.sheet.regions, pane);
  fill(
    $("scan"),
    shown.map((crop, index) => figure(crop, index, shown, pane)),
  );
  $("whole-page").ariaPressed = lens.whole;
  drawBoxes();
}

/** Chinese has no spaces, so a box may hold a whole line. It is cut at the marks, by its characters' even widths. */
function parts(box, work, marks) {
  const [start, end, page, left, top, right, bottom] = box;
  if (!/\p{Script=Han}/u.test(printed(work, { start, end }))) return [box];
  const reach = (to) => work.characters.slice(start, to).reduce((sum, sign) => sum + (sign > "\u2000" ? 2 : 1), 0);
  const x = (at) => left + ((right - left) * reach(at)) / reach(end);
  const inside = marks.flatMap((mark) => [mark.start, mark.end]).filter((at) => start < at && at < end);
  const edges = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return edges.slice(1).map((to, index) => [edges[index], to, page, x(edges[index]), top, x(to), bottom]);
}

export function drawBoxes() {
  const { work, selection } = state;
  const marks = selection ? [...work.tags, selection] : work.tags;
  for (const group of $("scan").querySelectorAll("g")) {
    const [x, y, width, height] = group.ownerSVGElement.getAttribute("viewBox").split(" ").map(Number);
    const inView = ([, , page, left, top, right, bottom]) =>
      page === Number(group.dataset.page) && left < x + width && right > x && top < y + height && bottom > y;
    const shown = work.boxes.filter(inView).flatMap((box) => parts(box, work, marks));
    const boxes = shown.map(([start, end, , left, top, right, bottom]) => {
      const tag = work.tags.find((tag) => overlap(tag, { start, end }));
      const looks = [
        tag && `tagged ${hueOf(tag.label)}`,
        selection && overlap(selection, { start, end }) && "selected",
      ];
      const pad = (bottom - top) / 6; // a frame must not touch the digits that are being compared
      const frame = { x: left - pad, y: top - pad, width: right - left + 2 * pad, height: bottom - top + 2 * pad };
      return svg("rect", { class: looks, ...frame, ...placed({ start, end }) });
    });
    fill(group, boxes);
  }
}

/** Zoom about a point of the window: by default the selection, or else the start of the section. */
export function look({ zoom = 1, whole = lens.whole }, point) {
  const scan = $("scan");
  const [before, frame] = [lens.zoom, scan.getBoundingClientRect()];
  const [x, y] = point ? [point.clientX - frame.x, point.clientY - frame.y] : [0, 0];
  const [left, top] = [scan.scrollLeft + x, scan.scrollTop + y];
  Object.assign(lens, { zoom: Math.min(8, Math.max(1, zoom)), whole });
  drawScan();
  if (point) scan.scrollTo((left * lens.zoom) / before - x, (top * lens.zoom) / before - y);
  else
    (scan.querySelector(".selected") ?? scan.querySelector("rect"))?.scrollIntoView({
      block: "center",
      inline: "center",
    });
}

new ResizeObserver(() => {
  const { clientWidth: width, clientHeight: height } = $("scan");
  if (!width || (width === pane?.width && height === pane?.height)) return;
  pane = { width, height };
  if (state.sheet) drawScan();
}).observe($("scan"), { box: "border-box" });

export const forgetPane = () => (pane = undefined);
