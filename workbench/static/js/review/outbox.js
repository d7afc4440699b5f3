// Work on its way to the server. It is written to the browser's storage first, and stays until the server has it.

import { start } from "./dom.js";
import { post } from "./server.js";

const PREFIX = `review:${start.owner}:`;
const RETRY = 3000;
const DRAFT_DELAY = 400;

/** Section id → {id, action, content, title, refused}. A section's newest letter replaces the one before. */
export const letters = new Map();
export const outbox = { trouble: null, unkept: false, saved: 0, onChange() {} };
const flying = new Map();
let timer;
let leaving = false;

function storage(use) {
  try {
    use(localStorage);
  } catch {
    outbox.unkept = true; // full or forbidden: the work is then only in this page
  }
}

storage((store) => {
  for (const [key, value] of Object.entries(store)) {
    if (key.startsWith(PREFIX)) letters.set(JSON.parse(value).id, JSON.parse(value));
  }
});

function keep(letter) {
  leaving = false;
  letters.set(letter.id, letter);
  storage((store) => store.setItem(PREFIX + letter.id, JSON.stringify(letter)));
}

export function forget(id) {
  const kept = JSON.stringify(letters.get(id));
  letters.delete(id);
  // Another tab may have put newer work there. And a page that is being left keeps its copy, because the server may have
  // written the next page before the letter arrived.
  if (!leaving) storage((store) => store.getItem(PREFIX + id) === kept && store.removeItem(PREFIX + id));
  outbox.onChange();
}

export function send(sheet, action, content) {
  keep({ id: sheet.id, action, content, title: [sheet.company, sheet.heading].filter(Boolean).join(" · ") });
  if (action === "draft") later(DRAFT_DELAY);
  else deliver(sheet.id);
  outbox.onChange();
}

function later(delay) {
  clearTimeout(timer);
  timer = setTimeout(flush, delay);
}

/** One request at a time for each section, so that a draft never overtakes its save. */
export function deliver(id) {
  if (!flying.has(id))
    flying.set(
      id,
      carry(id).finally(() => flying.delete(id)),
    );
  return flying.get(id);
}

async function carry(id) {
  for (let letter; (letter = letters.get(id)) && !letter.refused;) {
    try {
      await post(`${id}/${letter.action}/`, letter.content);
      outbox.trouble = null;
      if (letter.action === "save") outbox.saved++;
      if (letters.get(id) === letter) forget(id);
    } catch (refusal) {
      outbox.trouble = refusal.final ? null : refusal;
      if (!refusal.final) {
        later(RETRY);
        break;
      }
      if (letters.get(id) === letter) keep({ ...letter, refused: refusal.message });
    }
  }
  outbox.onChange();
}

export const flush = () => Promise.all([...letters.keys()].map(deliver));

export const pending = () => [...letters.values()].filter((letter) => !letter.refused);

addEventListener("online", flush);
addEventListener("focus", flush);
addEventListener("beforeunload", (event) => {
  // Requests on their way outlive the page, and the rest goes out at the next visit, but that may be days away.
  if (pending().length && (outbox.trouble || outbox.unkept)) event.preventDefault();
  else leaving = true;
  flush();
});
