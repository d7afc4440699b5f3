// Asking the server.

import { say, start } from "./dom.js";

const PATIENCE = 20_000;
const KEEPALIVE = 10_000; // characters; browsers allow 64 KB for all such requests together

/** `status` is the server's refusal, or "offline" or "signed-out" where trying again later may help. */
export class Refusal extends Error {
  constructor(status, message = say(status)) {
    super(message);
    this.status = status;
    this.final = typeof status === "number";
  }
}

export async function post(path, content = {}) {
  const body = JSON.stringify(content);
  let response, answer;
  try {
    response = await fetch(`/review/${path}`, {
      method: "POST",
      body,
      headers: {
        "Content-Type": "application/json",
        "X-Review-Owner": start.owner,
        // Read each time: signing in again, in another tab, changes it.
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
      },
      redirect: "manual",
      keepalive: body.length < KEEPALIVE,
      signal: AbortSignal.timeout(PATIENCE),
    });
    // A proxy's or a hotel's page is no answer, whatever its status.
    if (response.headers.get("Content-Type") === "application/json") answer = await response.json();
  } catch {
    throw new Refusal("offline");
  }
  if (answer === undefined) {
    throw new Refusal(response.type === "opaqueredirect" || response.status === 403 ? "signed-out" : "offline");
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** For requests that the screen can do without. */
export const attempt = (path, content) => post(path, content).catch(() => undefined);
