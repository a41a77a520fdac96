// Every POST form is sent from here, so that its page stays until the server has accepted it.

import { all, on } from "./dom.js";
import {
  allowLeaving,
  contentOf,
  drafts,
  hasDraft,
  heldPage,
  isPost,
  markSaved,
  markUnsaved,
  shownOnce,
  takesTyping,
} from "./drafts.js";
import { clearProblem, clearRefusal, markRefused, showProblem, words } from "./messages.js";
import { replaceMain, replacePage } from "./replace.js";
import { addressOf, briefly, load, renew, requestOf, send } from "./send.js";
import { leaveScreen, resume } from "./session.js";

/** Enter, pressed twice, is one action too. */
const REPEAT_MS = 1300;
const LEAVING_MS = 5000;

let underWay = 0;
let sentCount = 0;
/** Changes whenever a form is sent or answered, and is undefined between the two. */
export const quietSpell = () => (underWay > 0 ? undefined : sentCount);

async function whileSending(work) {
  underWay++;
  sentCount++;
  try {
    await work();
  } finally {
    underWay--;
  }
}

const subjectOf = (form) => `${addressOf(form)} ${form.querySelector("[id]:is(input, button, select)")?.id}`;

function refuse(form, { refusal, detail, field }) {
  if (form.isConnected && takesTyping(form)) markRefused(form, refusal, field, detail);
  else showProblem(refusal, subjectOf(form), detail);
}

function download({ file, disposition }) {
  const [, encoded] = /filename\*=UTF-8''([^;]+)/i.exec(disposition) ?? [];
  const name = encoded ? decodeURIComponent(encoded) : /filename="?([^";]+)/.exec(disposition)?.[1];
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

function show({ page, isRefused }, address) {
  replacePage(page);
  // A form that comes back refused holds what was typed.
  const returned = all("main form").filter((form) => addressOf(form) === address && takesTyping(form));
  if (isRefused) returned.forEach(markUnsaved);
  scrollTo(0, 0);
  document.querySelector("main [aria-invalid=true], main [autofocus]")?.focus();
  shownOnce()[0]?.scrollIntoView({ block: "nearest" });
}

/** Goes where the server has said, unless that would lose what can be kept by staying. */
async function follow(form, redirect) {
  if (heldPage()) return resume();
  const target = new URL(redirect, location.href);
  const isHere = target.pathname === location.pathname && target.search === location.search;
  const hasMore = drafts().length > 0 || shownOnce().length > 0;
  if (hasMore && !form.matches("[data-leaves]") && (isHere || form.closest("[data-aside]"))) {
    const { page } = await load(location.href);
    if (page) return replacePage(page);
  }
  if (form.matches("[data-leaves]")) allowLeaving();
  if (isHere && target.hash) {
    // By itself, a change of the fragment loads nothing.
    location.replace(target);
    location.reload();
  } else location.assign(target);
  // The form stays busy while the next page comes, unless the visitor chooses to stay.
  await new Promise((resolve) => setTimeout(resolve, LEAVING_MS));
}

async function submit(form, submitter) {
  const [request, content] = [requestOf(form, submitter), contentOf(form)];
  const outcome = await send(request);
  // A form that got no answer may have arrived, and one that was accepted is done. Sending either again is a repeat.
  if (outcome.file || outcome.isDeclined || (outcome.refusal && !outcome.isUnanswered)) {
    setTimeout(renew, REPEAT_MS, form);
    form.addEventListener("input", () => renew(form), { once: true });
  }
  clearRefusal(form);
  if (outcome.refusal || outcome.isSignedOut || outcome.isDeclined) putBack(form);
  if (outcome.isSignedOut) return leaveScreen();
  if (outcome.refusal) return refuse(form, outcome);
  if (outcome.isDeclined) return;
  clearProblem(subjectOf(form));
  markSaved(form, outcome.page ? undefined : content);
  if (outcome.file) download(outcome);
  else if (outcome.page) show(outcome, request.address);
  else await follow(form, outcome.redirect);
}

/** Makes what a control shows the state that it is put back to. */
function settle(form, data) {
  for (const control of all("[data-submit]", form)) {
    const values = data.getAll(control.name);
    if (control.options) for (const option of control.options) option.defaultSelected = values.includes(option.value);
    else if (/checkbox|radio/.test(control.type)) control.defaultChecked = values.includes(control.value);
  }
}

function putBack(form) {
  for (const control of all("[data-submit]", form)) {
    if (control.options) for (const option of control.options) option.selected = option.defaultSelected;
    else if (/checkbox|radio/.test(control.type)) control.checked = control.defaultChecked;
    else control.value = control.defaultValue;
  }
}

/** Gives the outcome if it is a page to show, or the way to one. */
async function sendInline(form, request, content) {
  const outcome = await send(request, briefly);
  if (!outcome.isUnanswered) renew(form);
  clearRefusal(form);
  if (outcome.refusal || outcome.isSignedOut || outcome.isDeclined) {
    putBack(form);
    if (outcome.isSignedOut) await leaveScreen();
    else if (outcome.isUnanswered) refuse(form, { refusal: `${words().notChanged} ${outcome.refusal}` });
    else if (outcome.refusal) refuse(form, outcome);
    return;
  }
  clearProblem(subjectOf(form));
  settle(form, request.data);
  markSaved(form, content);
  return outcome.file ? download(outcome) : outcome;
}

// These go one after another, and a page is shown only after the last, so that no quick click is undone.
let lastInline = Promise.resolve();
let unshown;
function submitInline(form, submitter) {
  // Each change of a control is an action, even one that goes back to an earlier state.
  if (form.querySelector("[data-submit]")) renew(form);
  const [request, content] = [requestOf(form, submitter), contentOf(form)];
  const posting = Promise.allSettled([lastInline]).then(async () => {
    unshown = (await sendInline(form, request, content)) ?? unshown;
    if (posting !== lastInline || !unshown || heldPage()) return;
    const { page, refusal, isSignedOut } = unshown.page ? unshown : await load(unshown.redirect);
    if (posting !== lastInline) return;
    unshown = undefined;
    if (isSignedOut) await leaveScreen();
    else if (refusal) showProblem(refusal, "page");
    else if (page) replaceMain(page);
  });
  lastInline = posting;
  return posting;
}

/** A form for another window, or for the app that mounts the console, is left to the browser. */
function isOurs(form, submitter) {
  const posts = submitter?.hasAttribute("formmethod") ? submitter.formMethod === "post" : isPost(form);
  const { pathname } = new URL(addressOf(form, submitter), location.href);
  return posts && !form.hasAttribute("target") && `${pathname}/`.startsWith(`${document.body.dataset.base}/`);
}

function isConfirmed(form, submitter) {
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return false;
  return !(form.matches("[data-leaves]") && hasDraft()) || confirm(words().unsaved);
}

on("change", "[data-submit]", (control) => control.form.requestSubmit());

on("submit", "form", (form, event) => {
  const { submitter } = event;
  if (form.ariaBusy === "true") return event.preventDefault();
  if (!isConfirmed(form, submitter)) {
    putBack(form);
    return event.preventDefault();
  }
  if (!isOurs(form, submitter)) return;
  event.preventDefault();
  const isInline = form.matches("[data-inline]");
  if (!isInline || !form.querySelector("[data-submit]")) form.ariaBusy = "true";
  whileSending(() => (isInline ? submitInline : submit)(form, submitter)).finally(() => {
    form.ariaBusy = null;
  });
});
