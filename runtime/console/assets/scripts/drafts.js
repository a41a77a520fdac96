// Knows which forms hold typing that is not saved, and warns before the page is left. A draft is only ever in the page.

import { all, each, on } from "./dom.js";

/** What each form held when it came, or when it was last saved. */
const saved = new WeakMap();
const touched = new WeakSet();

export const controlsOf = (form) =>
  all("input, select, textarea", form).filter(({ name }) => !/^_(csrf|once)$/.test(name));
export const isPost = (form) => form.getAttribute("method")?.toLowerCase() === "post";
export const takesTyping = (form) =>
  form.querySelector("input:not([type=hidden], [data-submit]), select:not([data-submit]), textarea") !== null;

export function contentOf(form) {
  const stateOf = (control) =>
    control.selectedOptions ? [...control.selectedOptions].map(({ value }) => value) : [control.value, control.checked];
  return JSON.stringify(controlsOf(form).map((control) => [control.name, stateOf(control)]));
}

export function markSaved(form, content = contentOf(form)) {
  saved.set(form, content);
}

export function markUnsaved(form) {
  touched.add(form);
  saved.delete(form);
}

/** A search box counts too: it is kept through a refresh, though leaving it needs no warning. */
export const isEdited = (form) => touched.has(form) && takesTyping(form) && saved.get(form) !== contentOf(form);

export const drafts = (root = document) => all("form", root).filter((form) => isPost(form) && isEdited(form));

let held;
/** A page that is off the screen until its visitor has signed in again. */
export const heldPage = () => held;
export function holdPage(page) {
  held = page;
}

export const shownOnce = (root = document) => all("[data-once]", root);

/** A sign-in form is nobody's work. */
export const hasDraft = () => held !== undefined || (document.body.dataset.account !== "" && drafts().length > 0);

let mayLeave = false;
export function allowLeaving() {
  mayLeave = true;
}

each("form", (form) => {
  // Someone may have typed before this script came.
  const hasText = controlsOf(form).some(
    (control) => control.matches(":read-write") && control.value !== control.defaultValue,
  );
  if (hasText) markUnsaved(form);
  else markSaved(form);
});
// A click may add or remove a row.
for (const type of ["input", "click"]) {
  document.addEventListener(
    type,
    ({ target }) => target.closest?.("form") && touched.add(target.closest("form")),
    true,
  );
}
on("copy", "[data-once]", (element) => element.setAttribute("data-taken", ""));

addEventListener("beforeunload", (event) => {
  const hasUntaken = shownOnce().some((element) => !element.hasAttribute("data-taken"));
  if (!mayLeave && (hasDraft() || hasUntaken)) event.preventDefault();
  mayLeave = false;
});
