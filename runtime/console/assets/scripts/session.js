// A page outlives its session: it takes the new one's CSRF token, or leaves the screen until there is a new one.

import { all, prepare } from "./dom.js";
import { allowLeaving, hasDraft, heldPage, holdPage } from "./drafts.js";
import { noticeOf, showProblem, words } from "./messages.js";
import { parse } from "./replace.js";

const own = (path) => document.body.dataset.base + path;

/** `{ account, csrfToken }`, with neither when nobody is signed in. */
export const currentSession = async () => (await fetch(own("/sign-in/session"))).json();

export function useToken(csrfToken) {
  for (const input of all("input[name=_csrf]")) input.value = csrfToken;
}

/** The session has ended, perhaps with a lock, and what is on the screen must go with it. */
export async function leaveScreen() {
  if (heldPage()) return;
  if (!hasDraft()) {
    allowLeaving();
    return location.reload();
  }
  const { body, title, activeElement } = document;
  holdPage({ body, title, activeElement, top: scrollY });
  for (const output of all("form:has([data-reveal]) output")) output.replaceChildren();
  for (const button of all("[data-reveal]")) button.ariaExpanded = "false";

  // The screen is cleared at once, whether or not the sign-in page comes.
  const gate = body.cloneNode();
  Object.assign(gate, { className: "gate" }).dataset.account = "";
  const main = document.createElement("main");
  main.append(noticeOf(words().held, "warn"));
  gate.append(main, ...all("#problems, #toast, #words").map((element) => element.cloneNode()));
  body.replaceWith(gate);
  document.title = title.split(" · ").at(-1);
  await showSignIn();
}

async function showSignIn() {
  const response = await fetch(own("/sign-in"));
  const page = parse(await response.text());
  if (!heldPage() || !page.querySelector(".gate main")) return;
  document.title = page.title;
  const gate = document.adoptNode(page.body);
  gate.querySelector("main").prepend(noticeOf(words().held, "warn"));
  // Changing the language loads a page, and would take the draft with it.
  gate.querySelector(".self").remove();
  prepare(gate);
  document.body.replaceWith(gate);
  // Whoever is still typing must not go on into the password's box.
  gate.querySelector("main").focus();
}

/** Brings the held page back, if its own visitor is signed in again. */
export async function resume() {
  const { account, csrfToken } = await currentSession();
  const held = heldPage();
  if (!held) return;
  if (account === held.body.dataset.account) {
    holdPage(undefined);
    document.body.replaceWith(held.body);
    document.title = held.title;
    useToken(csrfToken);
    document.querySelector("#resumed")?.remove();
    document.querySelector("main").prepend(Object.assign(noticeOf(words().resumed, "warn"), { id: "resumed" }));
    held.activeElement?.focus({ preventScroll: true });
    scrollTo(0, held.top);
  } else if (account && account !== held.other) showProblem(words().otherAccount, "session");
  else if (!account && !document.querySelector(".side")) await showSignIn();
  held.other = account;
}
