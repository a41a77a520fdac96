// What a page asks for by its attributes. The content security policy allows no other script.

import { each, on } from "./dom.js";
import "./forms.js";
import "./live.js";
import "./secrets.js";
import "./records.js";

each("time[datetime]", (time) => {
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
});

each("[data-style]", (styled) => {
  styled.style.cssText = styled.dataset.style;
});

on("click", "a[data-return]", (link, { ctrlKey, metaKey, shiftKey }) => {
  if (!ctrlKey && !metaKey && !shiftKey) history.replaceState(history.state, "", link.dataset.return);
});

on("keydown", "body", (_, event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});

// Reloading a page that shows a new token must not make another.
if (document.querySelector("[data-once]")) history.replaceState(null, "", location.href);
const current = document.querySelector(".side [aria-current]");
current?.closest("nav").scrollTo({ left: current.offsetLeft - (innerWidth - current.offsetWidth) / 2 });
document.querySelector("form[data-auto]")?.requestSubmit();
