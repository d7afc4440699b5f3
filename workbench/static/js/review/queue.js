// Going from section to section. The next ones are fetched ahead, so that Enter waits for nothing.

import { $, say, start } from "./dom.js";
import { bookmark, check, content } from "./editing.js";
import { deliver, flush, letters, send } from "./outbox.js";
import { bitmapOf } from "./scan.js";
import { attempt, post } from "./server.js";
import { state, update } from "./state.js";
import { fromView } from "./work.js";

const AHEAD = 2;
const BEHIND = 50;
const RENEW = 60_000;
const IDLE = 5 * RENEW;
const ASK_AGAIN = 4000;

let ahead = [];
const behind = [];
let fetching, poll;
let lastActive = Date.now();
let turn = 0; // counts moves, so that an answer to an earlier one is not shown

export const sitting = { onConflict() {} };

const held = () => [state.sheet, ...ahead].filter((sheet) => sheet?.editable).map((sheet) => sheet.id);

/** The person's own unsaved version, if there is one: the browser's is newer than the server's. */
async function unsaved(sheet) {
  const letter = letters.get(sheet.id);
  const { tagged, based_on } = letter.content.work ?? letter.content;
  if (!tagged) return letter.action === "discard" ? null : sheet.draft;
  const kept = sheet.left ?? { tagged, tokens: [], boxes: [], rows: [], failures: [] };
  return { based_on, view: (await attempt(`${sheet.id}/check/`, { tagged })) ?? kept };
}

function present(sheet, draft) {
  clearTimeout(poll);
  $("finished").hidden = true;
  sheet.work = fromView(sheet.stored);
  const resumed = draft?.based_on === sheet.version && sheet.editable;
  sheet.rival = !resumed && draft?.view; // the person's own version of what has since changed
  const view = resumed ? draft.view : sheet.stored;
  const work = resumed ? fromView(view) : sheet.work;
  const checked = { work, rows: view.rows, failures: view.failures };
  const past = resumed ? [{ work: sheet.work, selection: null }] : [];
  update({
    sheet,
    work,
    checked,
    past,
    future: [],
    selection: null,
    retyping: null,
    picking: null,
    message: resumed ? say("resumed") : "",
  });
  if (resumed && !view.rows.length) check();
  if (sheet.rival) sitting.onConflict();
  else if (document.activeElement !== $("text")) $("text").focus({ preventScroll: true });
}

async function show(sheet) {
  const mine = ++turn;
  const draft = letters.has(sheet.id) ? await unsaved(sheet) : sheet.draft;
  if (mine === turn) present(sheet, draft);
}

async function fetchAhead() {
  while (ahead.length < AHEAD) {
    const taken = [...letters.values()].filter((letter) => letter.action !== "draft").map((letter) => letter.id);
    const asked = turn;
    const answer = await post(`next/${location.search}`, { sections: [...held(), ...taken], project: start.project });
    start.skipped = answer.skipped;
    if (!answer.sheet) return;
    // The person may have opened this very section, and even saved it, while the answer was on its way.
    const known = [state.sheet, ...ahead, ...(asked === turn ? [] : behind.slice(-AHEAD))];
    if (!known.some((sheet) => sheet?.id === answer.sheet.id)) ahead.push(answer.sheet);
    answer.sheet.regions.slice(0, 2).forEach(bitmapOf);
  }
}

/** Resolves to the refusal, if there was one. */
const refill = () =>
  (fetching ??= fetchAhead()
    .catch((refusal) => refusal)
    .finally(() => (fetching = null)));

export async function advance() {
  const mine = ++turn;
  if (!ahead.length) {
    update({ sheet: null, work: null });
    await fetching;
    const refusal = await refill();
    if (mine !== turn) return;
    if (!ahead.length) return finish(refusal);
  }
  const sheet = ahead.shift();
  if (sheet.project !== start.project) {
    // The page's navigation is the project's.
    update({ sheet: null, work: null });
    await flush();
    return location.assign(`/review/${sheet.id}/`);
  }
  await show(sheet);
  afterPaint(() => {
    bookmark();
    refill();
  });
}

const afterPaint = (task) => requestAnimationFrame(() => setTimeout(task, 30));

function finish(refusal) {
  bookmark();
  $("finished").hidden = false;
  $("nothing-waits").hidden = Boolean(refusal);
  $("cannot-fetch").textContent = refusal?.message ?? "";
  $("unskip").hidden = !start.skipped;
  $("back-again").hidden = !behind.length;
  clearTimeout(poll);
  // A round or an upload may bring more, but not to someone who has walked away.
  poll = setTimeout(() => (Date.now() - lastActive < IDLE ? advance() : finish(refusal)), ASK_AGAIN);
}

/** Keep with the section what is needed to show its work again without the server. */
function setAside() {
  const { sheet, work } = state;
  const tokens = work.tokens.map(({ start, end }) => [start, end]);
  const view = { tagged: content().tagged, tokens, boxes: work.boxes, rows: [], failures: [] };
  if (!sheet.rival) sheet.draft = work === sheet.work ? null : { based_on: sheet.version, view };
  sheet.left = view;
  return sheet;
}

/** Hand the section in, as "save" or "skip", and go on. */
export function leave(action, more) {
  const sheet = setAside();
  const edited = state.work !== sheet.work;
  // Having looked back at one's own work is no new version of it.
  const again = action === "save" && !more && !edited && sheet.mine && sheet.state === "verified";
  behind.push(sheet);
  if (behind.length > BEHIND) behind.shift();
  if (again) attempt("leases/", { released: [sheet.id] });
  else send(sheet, action, action === "skip" ? { work: edited ? content() : null } : content(more));
  advance();
}

/** Show a section as the server has it now. The one on screen is next again afterwards, unless it was `replaced`. */
export async function open(id, { replaced = false, known } = {}) {
  const mine = ++turn;
  if (state.sheet && !replaced && state.sheet.id !== id) ahead.unshift(setAside());
  // No key may act on the old section in the belief that it is the new one.
  update({ sheet: null, work: null });
  await deliver(id);
  let sheet, refusal;
  try {
    sheet = await post(`${id}/open/`);
  } catch (error) {
    // What this page remembers is only still true if it has not been delivered.
    [sheet, refusal] = [letters.has(id) && known, error];
  }
  if (mine !== turn) return;
  ahead = ahead.filter((other) => other.id !== id);
  await (sheet ? show(sheet) : advance());
  if (refusal && state.sheet) update({ message: refusal.message });
  bookmark();
  refill();
}

export function back() {
  const sheet = behind.pop();
  if (sheet) open(sheet.id, { known: sheet });
  else if (state.sheet) update({ message: say("first") });
}

export async function unskip() {
  await flush();
  await attempt("unskip/");
  advance();
}

/** Forget what was fetched ahead, which a change of the sections or of their company may have overtaken. */
export async function forgetAhead() {
  await fetching;
  await attempt("leases/", { released: ahead.splice(0).map((sheet) => sheet.id) });
}

async function renew() {
  if (Date.now() - lastActive > IDLE || !held().length) return;
  const lost = await attempt("leases/", { sections: held() });
  ahead = ahead.filter((sheet) => !lost?.includes(sheet.id));
  if (state.sheet?.editable) refill();
}

export async function begin() {
  const { sheet } = start;
  const waiting = sheet && letters.get(sheet.id);
  const delivered = flush();
  if (!sheet) return finish();
  if (waiting?.action === "save" && !waiting.refused) {
    await delivered;
    await open(sheet.id, { known: sheet });
  } else await show(sheet);
  // After a reload, the page before this one has just given its leases back.
  afterPaint(renew);
}

setInterval(renew, RENEW);
for (const name of ["keydown", "pointerdown"]) {
  addEventListener(name, () => {
    const returned = Date.now() - lastActive > IDLE;
    lastActive = Date.now();
    if (returned) renew();
  });
}
addEventListener("pagehide", () => held().length && attempt("leases/", { released: held() }));
addEventListener("pageshow", (event) => event.persisted && location.reload());
