// What a page asks for by its attributes. The content security policy allows no other script.

import { all, on, prepare as prepareParts } from "./dom.js";
import "./managing.js";
import "./records.js";

const LIVE_EVERY_MS = 1000;
const SUBMIT_WAIT_MS = 30_000;
const TOAST_MS = 2000;
const REVEALED_MS = 30_000;

const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const bodyOf = (form, submitter) => new URLSearchParams(new FormData(form, submitter));
// A control named "action" would hide the form's own property.
const post = (form, body) =>
  fetch(form.getAttribute("action") ?? location.href, { method: "POST", body, keepalive: true });

let toastTimer;
function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

/** Each live element as the server last sent it, to tell whether it has changed. */
const sent = new Map();

function prepare(root) {
  for (const live of [root, ...all("[data-live]", root)]) if (live.id) sent.set(live.id, live.outerHTML);
  for (const time of all("time[datetime]", root)) {
    const date = new Date(time.dateTime);
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    const second = "seconds" in time.dataset ? "2-digit" : undefined;
    const parts = {
      year,
      month: "short",
      day: "numeric",
      hour: "2-digit",
      minute: "2-digit",
      second,
      hourCycle: "h23",
    };
    if (!Number.isNaN(date.getTime())) time.textContent = date.toLocaleString(document.documentElement.lang, parts);
  }
  for (const styled of all("[data-style]", root)) styled.style.cssText = styled.dataset.style;
}

function replace(element, next) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  prepare(next);
  prepareParts(next);
  element.replaceWith(next);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// Writing a long text is not being idle, and a lock would take the text with it.
let hasTyped = false;
on("input", "form", () => {
  hasTyped = true;
});

let submittedAt = 0;

async function refresh(element) {
  const response = await fetch(element.dataset.live || location.href, {
    headers: { "X-Live": hasTyped ? "typing" : "idle" },
  });
  // Reloading would abandon a form that is on its way, such as the one that changes the password and so the session.
  if (Date.now() - submittedAt < SUBMIT_WAIT_MS) return;
  // The session has ended, perhaps with a lock, and what is on the screen must go with it.
  if (response.status === 401) return location.reload();
  const next = (await parse(response)).getElementById(element.id);
  if (!response.ok || !element.isConnected || next?.outerHTML === sent.get(element.id)) return;
  if (!next?.hasAttribute("data-live") && (element.hasAttribute("data-reload") || next?.hasAttribute("data-reload"))) {
    location.reload();
  } else if (next) replace(element, next);
  else element.remove();
}

async function keepLive() {
  const refreshing = [...all("[data-live]")].map(refresh);
  hasTyped = false;
  await Promise.allSettled(refreshing);
  setTimeout(keepLive, LIVE_EVERY_MS);
}

on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());
on("change", "[data-submit]", (control) => control.form.requestSubmit());

// Posts go one after another, and only the last one's page is shown, so that no quick second click is undone.
let lastPost = Promise.resolve();
on("submit", "form[data-inline]", (form, event) => {
  event.preventDefault();
  const body = bodyOf(form, event.submitter);
  const posting = lastPost
    .then(async () => {
      const page = await parse(await post(form, body));
      if (page.body.className !== document.body.className) location.reload();
      else if (posting === lastPost) replace(document.querySelector("main"), page.querySelector("main"));
    })
    .catch(() => toast(document.body.dataset.offline));
  lastPost = posting;
});

on("submit", "form", () => {
  submittedAt = Date.now();
});

async function secretOf(form) {
  const response = await post(form, bodyOf(form));
  if (response.ok && !response.redirected) return response.text();
  location.reload();
}

on("click", "[data-reveal]", async (button) => {
  const show = (text) => {
    button.form.querySelector("output").textContent = text;
    button.ariaExpanded = String(text !== "");
  };
  clearTimeout(button.hiding);
  show(button.ariaExpanded === "true" ? "" : ((await secretOf(button.form)) ?? ""));
  button.hiding = setTimeout(show, REVEALED_MS, "");
});

on("click", "[data-copy]", async (button) => {
  const text = button.parentElement.querySelector("[data-text]")?.textContent ?? secretOf(button.form);
  // Safari lets a page write only during the click, so the item is handed over before its text has come.
  const blob = Promise.resolve(text).then((whole) => new Blob([whole ?? ""], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  toast(document.body.dataset.copied);
});

on("keydown", "body", (_, event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});

prepare(document.body);
// Reloading a page that shows a new token must not make another.
if (document.querySelector("[data-once]")) history.replaceState(null, "", location.href);
const current = document.querySelector(".side [aria-current]");
current?.closest("nav").scrollTo({ left: current.offsetLeft - (innerWidth - current.offsetWidth) / 2 });
document.querySelector("form[data-auto]")?.requestSubmit();
setTimeout(keepLive, LIVE_EVERY_MS);
