// The lists of a record's form.

import { on } from "./dom.js";

let addedRows = 0;
on("click", "[data-add]", (button) => {
  const template = button.previousElementSibling;
  const list = template.previousElementSibling;
  list.insertAdjacentHTML(
    "beforeend",
    template.innerHTML.replaceAll(template.dataset.placeholder, `new${addedRows++}`),
  );
  list.lastElementChild.querySelector("input:not([type=hidden]), textarea, select, button").focus();
});

on("click", "[data-remove]", (button) => {
  button.closest("fieldset").lastElementChild.focus();
  button.closest("li").remove();
});
