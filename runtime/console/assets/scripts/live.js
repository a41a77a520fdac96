// Refetches each `data-live` element, and brings back a page that waits for its visitor to sign in.

import { all, each, on } from "./dom.js";
import { drafts, heldPage } from "./drafts.js";
import { quietSpell } from "./forms.js";
import { parse, replace, replaceMain } from "./replace.js";
import { briefly, load } from "./send.js";
import { leaveScreen, resume } from "./session.js";

const LIVE_EVERY_MS = 1000;

/** Each live element as the server last sent it, to tell whether it has changed. */
const sent = new WeakMap();
const markupOf = (element) => element?.outerHTML.replaceAll(/name="_once" value="[^"]*"/g, "");
each("[data-live]", (element) => sent.set(element, markupOf(element)));

// Writing a long text is not being idle.
let hasTyped = false;
on("input", "form", () => {
  hasTyped = true;
});

async function refresh(element) {
  const spell = quietSpell();
  const response = await fetch(element.dataset.live || location.href, {
    headers: { "X-Live": hasTyped ? "typing" : "idle" },
    signal: briefly(),
  });
  const next = parse(await response.text()).getElementById(element.id);
  // A form that is on its way may itself change the page, or the session.
  const isCurrent = () => spell !== undefined && spell === quietSpell() && element.isConnected;
  if (!isCurrent()) return;
  if (response.status === 401) return leaveScreen();
  if (!response.ok || markupOf(next) === sent.get(element)) return;
  if (!next?.hasAttribute("data-live") && (element.hasAttribute("data-reload") || next?.hasAttribute("data-reload"))) {
    const { page } = await load(location.href);
    if (page && isCurrent()) replaceMain(page);
  } else if (next) replace(element, next);
  else if (drafts(element).length === 0) element.remove();
}

async function keepLive() {
  const refreshing = heldPage() ? [resume()] : all("[data-live]").map(refresh);
  hasTyped = false;
  await Promise.allSettled(refreshing);
  setTimeout(keepLive, LIVE_EVERY_MS);
}

setTimeout(keepLive, LIVE_EVERY_MS);
