// Puts a newer rendering in the place of a part of the page, and keeps the drafts, the focus and the scroll.

import { all, prepare } from "./dom.js";
import { controlsOf, isEdited, markUnsaved, shownOnce } from "./drafts.js";

const FOCUSABLE = "a[href], button, summary, input:not([type=hidden]), select, textarea";

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

const nameOf = (form) => `${form.getAttribute("method")} ${form.getAttribute("action")}`;
const namesIn = (form) =>
  controlsOf(form)
    .map(({ name, type }) => `${type} ${name}`)
    .join();

/** The form of `next` that stands for this one of `old`. Rows may share an address, and differ in a hidden field. */
function counterpart(form, old, next) {
  const alike = (root) => all("form", root).filter((other) => nameOf(other) === nameOf(form));
  const idOf = (one) =>
    controlsOf(one)
      .filter(({ type }) => type === "hidden")
      .map(({ value }) => value)
      .join();
  const [before, now] = [alike(old), alike(next)];
  const same = now.filter((other) => idOf(other) === idOf(form));
  if (same.length === 1) return same[0];
  return before.length === now.length ? now[before.indexOf(form)] : undefined;
}

function copyDraft(form, fresh) {
  const targets = controlsOf(fresh);
  for (const [index, control] of controlsOf(form).entries()) {
    const target = targets[index];
    if (control.type === "file") target.files = control.files;
    else if (control.options) {
      const chosen = [...control.selectedOptions].map(({ value }) => value);
      for (const option of target.options) option.selected = chosen.includes(option.value);
    } else Object.assign(target, { value: control.value, checked: control.checked });
    if (control.matches(":read-write")) target.dispatchEvent(new Event("input", { bubbles: true }));
  }
  markUnsaved(fresh);
}

/** Notes where the focus is, and returns what puts it there again: or, if that control has gone, on what took its place. */
function keepFocus(old) {
  const focused = document.activeElement;
  if (!old.contains(focused)) return () => {};
  const place = all(FOCUSABLE, old).indexOf(focused);
  return (next) => {
    const controls = all(FOCUSABLE, next);
    const same = focused.isConnected ? focused : focused.id && document.getElementById(focused.id);
    (same || (place >= 0 && (controls[place] ?? controls.at(-1))) || next).focus({ preventScroll: true });
  };
}

/** With `isTranslated`, a draft moves into the new form where it fits, since the old one has the old words. */
export function replace(old, next, { isTranslated = false } = {}) {
  const [left, top, focusAgain] = [scrollX, scrollY, keepFocus(old)];
  const edited = all("form", old)
    .filter(isEdited)
    .map((form) => [form, counterpart(form, old, next)]);
  const opened = all("details[open] > summary", old).map(({ textContent }) => textContent);
  const once =
    shownOnce(next).length > 0
      ? []
      : shownOnce(old).map((element) => [element, [...element.parentNode.children].indexOf(element)]);

  document.adoptNode(next);
  prepare(next);
  for (const summary of all("details > summary", next))
    if (opened.includes(summary.textContent)) summary.parentNode.open = true;
  const main = next.querySelector("main") ?? next;
  const problems = old.querySelector("#problems");
  if (problems) next.querySelector("#problems").replaceWith(problems);
  old.replaceWith(next);

  for (const [element, place] of once) main.insertBefore(element, main.children[place] ?? null);
  for (const [form, fresh] of edited) {
    if (!fresh) main.append(form);
    else if (isTranslated && namesIn(form) === namesIn(fresh)) copyDraft(form, fresh);
    else fresh.replaceWith(form);
  }
  focusAgain(next);
  scrollTo(left, top);
}

export function replaceMain(page) {
  replace(document.querySelector("main"), page.querySelector("main"));
}

export function replacePage(page) {
  const isTranslated = page.documentElement.lang !== document.documentElement.lang;
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.title;
  replace(document.body, page.body, { isTranslated });
}
