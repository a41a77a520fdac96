// A record's form: its lists, texts that grow to several lines, and what the server says of the values so far.

import { all, on } from "./dom.js";

const PREVIEW_AFTER_MS = 150;

on("click", "[data-add]", (button) => {
  const template = button.previousElementSibling;
  const list = template.previousElementSibling;
  // A draft that was put back may have new rows already.
  const key = `new${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  list.insertAdjacentHTML("beforeend", template.innerHTML.replaceAll(template.dataset.placeholder, key));
  list.lastElementChild.querySelector("input:not([type=hidden]), textarea, select, button").focus();
});

on("click", "[data-remove]", (button) => {
  button.closest("fieldset").lastElementChild.focus();
  button.closest("li").remove();
});

/** Puts a text area in the place of a one-line input. */
function grow(input) {
  const area = document.createElement("textarea");
  for (const { name, value } of input.attributes) {
    if (!["type", "value", "data-grows"].includes(name)) area.setAttribute(name, value);
  }
  area.rows = 3;
  area.className = "grown";
  area.value = input.value;
  const { selectionStart, selectionEnd } = input;
  input.closest(".control").querySelector("[data-grow]").remove();
  input.replaceWith(area);
  area.focus();
  area.setSelectionRange(selectionStart, selectionEnd);
  return area;
}

function insertLines(input, text, event) {
  event.preventDefault();
  const area = grow(input);
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

on("click", "[data-grow]", (button) => grow(button.parentElement.querySelector("input")));

on("keydown", "[data-grows]", (input, event) => {
  if (event.key === "Enter" && event.shiftKey && !event.isComposing) insertLines(input, "\n", event);
});

// An input would join the lines of a pasted key. A line break at the very end came along by accident, and it drops that.
on("paste", "[data-grows]", (input, event) => {
  const text = event.clipboardData.getData("text/plain");
  if (/[\r\n]/.test(text.trim())) insertLines(input, text, event);
});

let asking;
async function preview(form) {
  asking?.abort();
  asking = new AbortController();
  const body = new URLSearchParams(
    [...new FormData(form)].filter(([name]) => name === "_csrf" || !name.startsWith("_")),
  );
  // With no answer, the page claims no secrecy that it cannot vouch for.
  const applying = await fetch(form.dataset.preview, { method: "POST", body, signal: asking.signal, redirect: "error" })
    .then((response) => response.json())
    .catch((error) => (error.name === "AbortError" ? undefined : { secret: [] }));
  for (const [keyword, names] of Object.entries(applying ?? {})) {
    for (const control of all(`[data-${keyword}]`, form)) {
      control.classList.toggle(`is-${keyword}`, names.includes(control.dataset[keyword]));
    }
  }
}

let previewTimer;
on("input", "form[data-preview]", (form) => {
  clearTimeout(previewTimer);
  previewTimer = setTimeout(preview, PREVIEW_AFTER_MS, form);
});
