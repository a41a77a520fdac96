// What the script tells the visitor.

import { all, on } from "./dom.js";

const TOAST_MS = 2000;

/** The layout has them, in the visitor's language. */
export const words = () => document.getElementById("words").dataset;

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

let toastTimer;
export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

export function noticeOf(text, tone) {
  return create("p", { className: `notice ${tone}`, role: tone === "bad" ? "alert" : "status", textContent: text });
}

/** What has no translation is folded away. */
function folded(detail) {
  if (!detail) return [];
  const details = create("details", { className: "more" });
  details.append(
    create("summary", { textContent: words().detail }),
    create("code", { lang: "en", textContent: detail }),
  );
  return [details];
}

/** Stays in view until it is dismissed, or until what it is `about` has been tried again and has worked. */
export function showProblem(text, about, detail) {
  clearProblem(about);
  const problem = create("div", { className: "notice bad problem" });
  const dismiss = create("button", { type: "button", textContent: words().dismiss });
  problem.dataset.about = about;
  dismiss.dataset.dismiss = "";
  const said = create("div");
  said.append(create("p", { role: "alert", textContent: text }), ...folded(detail));
  problem.append(said, dismiss);
  document.getElementById("problems").append(problem);
}

export function clearProblem(about) {
  for (const problem of all(".problem")) if (problem.dataset.about === about) problem.remove();
}

/** Shows why a form was refused: at the control named `field`, or else at the form's top. */
export function markRefused(form, text, field, detail) {
  const control = all("input:not([type=hidden]), select, textarea", form).find(({ name }) => name === field);
  const message = control
    ? create("small", { className: "field-error", role: "alert", textContent: text })
    : noticeOf(text, "bad");
  message.id = `refusal-${[...document.forms].indexOf(form)}`;
  message.dataset.refusal = "";
  message.append(...folded(detail));
  if (control) {
    // Within a label, the message would become a part of the control's name.
    (control.closest("label") ?? control).after(message);
    control.closest("details")?.setAttribute("open", "");
    control.ariaInvalid = "true";
    control.setAttribute("aria-errormessage", message.id);
    control.focus();
    if (control.type === "password") control.select();
  } else form.prepend(message);
  message.scrollIntoView({ block: "nearest" });
}

export function clearRefusal(form) {
  for (const message of all("[data-refusal], .field-error", form)) message.remove();
  for (const control of all("[aria-invalid]", form)) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

on("click", "[data-dismiss]", (button) => {
  button.closest(".problem, [data-once]")?.remove();
  document.querySelector("main").focus({ preventScroll: true });
});
