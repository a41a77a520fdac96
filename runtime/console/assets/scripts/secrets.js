// Reveal and Copy, which fetch a secret only when it is asked for, and say so when they fail.

import { on } from "./dom.js";
import { clearProblem, showProblem, toast, words } from "./messages.js";
import { briefly, requestOf, send } from "./send.js";
import { leaveScreen } from "./session.js";

const REVEALED_MS = 30_000;

/** `{ text }`, or else `{ refusal }`. */
async function secretOf(form) {
  const request = requestOf(form);
  // Each look is one of its own, and the server must keep no copy of it.
  request.data.delete("_once");
  const { file, refusal, isSignedOut } = await send(request, briefly);
  if (isSignedOut) await leaveScreen();
  return file ? { text: await file.text() } : { refusal: refusal ?? "" };
}

on("click", "[data-reveal]", async (button) => {
  const show = (text) => {
    button.form.querySelector("output").textContent = text;
    button.ariaExpanded = String(text !== "");
  };
  clearTimeout(button.hiding);
  if (button.ariaExpanded === "true") return show("");
  const { text, refusal } = await secretOf(button.form);
  if (text === undefined) return showProblem(`${words().notRevealed} ${refusal}`, "secret");
  clearProblem("secret");
  show(text);
  button.hiding = setTimeout(show, REVEALED_MS, "");
});

on("click", "[data-copy]", async (button) => {
  const text = button.parentElement.querySelector("[data-text]")?.textContent;
  const found = text === undefined ? secretOf(button.form) : Promise.resolve({ text });
  // Safari lets a page write only during the click, so the item is handed over before its text has come.
  const blob = found.then(({ text }) =>
    text === undefined ? Promise.reject() : new Blob([text], { type: "text/plain" }),
  );
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    await blob;
  } catch {
    return showProblem(`${words().notCopied} ${(await found).refusal ?? words().noClipboard}`, "secret");
  }
  clearProblem("secret");
  button.closest("[data-once]")?.setAttribute("data-taken", "");
  toast(words().copied);
});
