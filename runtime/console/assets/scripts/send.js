// Sends a form without leaving its page, and says what came of it.

import { all } from "./dom.js";
import { words } from "./messages.js";
import { parse } from "./replace.js";
import { currentSession, useToken } from "./session.js";

/** For what should be done at once. A whole form may take as long as its upload, or as encrypting the vault. */
export const briefly = () => AbortSignal.timeout(10_000);

// A control named "action" would hide the form's own property.
export const addressOf = (form, submitter) =>
  submitter?.getAttribute("formaction") || form.getAttribute("action") || location.href;

/** Makes the form's next submission a new action to the server. */
export function renew(form) {
  const once = crypto.getRandomValues(new BigUint64Array(4)).join("-");
  for (const input of all("input[name=_once]", form)) input.value = once;
}

export function requestOf(form, submitter) {
  const isUpload = form.getAttribute("enctype") === "multipart/form-data";
  return { address: addressOf(form, submitter), data: new FormData(form, submitter), isUpload };
}

const unanswered = () => ({ refusal: words().offline, isUnanswered: true });

async function read(response) {
  const { headers, status } = response;
  const disposition = headers.get("Content-Disposition");
  if (disposition) return { file: await response.blob(), disposition };
  if (headers.get("Content-Type")?.includes("json")) {
    const { redirect, question, refusal, detail, field } = await response.json();
    return redirect || question || refusal ? { redirect, question, refusal, detail, field } : unanswered();
  }
  if (status === 401 && !headers.get("Content-Type")?.includes("html")) return { isSignedOut: true };
  const page = parse(await response.text());
  // Anything else is a proxy's word that the server is down.
  return page.getElementById("words") ? { page, isRefused: status >= 400 } : unanswered();
}

async function post({ address, data, isUpload }, signal) {
  const body = isUpload ? data : new URLSearchParams(data);
  const headers = { "X-Form": "script", Accept: "text/html" };
  // Only what is brief is small enough to go on after its page has been left.
  const keepalive = signal !== undefined && !isUpload && String(body).length < 10_000;
  return fetch(address, { method: "POST", body, headers, signal, keepalive });
}

/** One of `{ redirect }`, `{ page }`, `{ file }`, `{ refusal, detail, field }`, `{ isSignedOut }` and `{ isDeclined }`. */
export async function send(request, limit) {
  const { data } = request;
  try {
    const response = await post(request, limit?.());
    if (response.status === 403 && data.has("_csrf")) {
      const { account, csrfToken } = await currentSession();
      if (account !== document.body.dataset.account) return { refusal: words().otherAccount };
      if (csrfToken !== data.get("_csrf")) {
        useToken(csrfToken);
        data.set("_csrf", csrfToken);
        return await send(request, limit);
      }
    }
    const outcome = await read(response);
    if (!outcome.question) return outcome;
    if (!confirm(outcome.question)) return { isDeclined: true };
    data.set("_confirmed", "yes");
    return await send(request, limit);
  } catch {
    return unanswered();
  }
}

/** A page to show in the place of this one, as `send` would give it. */
export function load(address) {
  const headers = { "X-Form": "script", Accept: "text/html" };
  return fetch(address, { headers, signal: briefly() }).then(read).catch(unanswered);
}
