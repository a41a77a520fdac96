import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { expect, test, vi } from "vitest";
import { newPage } from "../harness/browser.js";
import { newFolder } from "../harness/folders.js";
import { IS_LONG } from "../harness/long.js";
import { startRelay } from "../harness/relay.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { opml } from "../raindrop/site.js";
import { CONSOLES, site } from "./consoles.js";
import { chooseControl, findControls } from "./controls.js";

/** The second click comes before the answer, on the next page, or about with the answer. Each has a server of its own. */
const TIMINGS = [
  { gapMs: 40, latencyMs: 0 },
  { gapMs: 700, latencyMs: 200 },
  ...(IS_LONG
    ? [
        { gapMs: 1000, latencyMs: 0 },
        { gapMs: 100, latencyMs: 200 },
      ]
    : []),
];
const LONG = { timeout: 900_000 };

let typed = 0;
/** The console's own pages are the same on every server, so a control that an earlier one had is passed over. */
const doneEarlier = new Set<string>();
async function fillIn(control: Locator) {
  const form = control.locator("xpath=ancestor::form");
  for (const field of await form
    .locator(":is(input, textarea, select):is([required], [type=password]):visible")
    .all()) {
    const { type, name, value } = await field.evaluate(({ type, name, value }: HTMLInputElement) => ({
      type,
      name,
      value,
    }));
    const buffer = Buffer.from(opml([["Third", site.url("third")]]));
    const texts: Record<string, string> = { login: "ann", address: site.url("second") };
    if (value) continue;
    if (type === "file") await field.setInputFiles({ name: "feeds.opml", mimeType: "text/xml", buffer });
    else if (type === "select-one") await field.selectOption({ index: 1 });
    else await field.fill(type === "password" ? PASSWORD : (texts[name] ?? `typed${typed++}`));
  }
}

/** A form is busy until it has its answer, and after a redirect until the next page has come. */
async function settled(page: Page) {
  const isSettled = `document.readyState === "complete" && !document.querySelector("[aria-busy=true]")`;
  await vi.waitUntil(() => page.evaluate(isSettled).catch(() => false), { timeout: 120_000 });
}

/** Each click carries its own time, so that a busy machine cannot stretch the gap. */
async function doubleClick(page: Page, control: Locator, gapMs: number) {
  await control.hover();
  const box = await control.boundingBox();
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
  const mouse = await page.context().newCDPSession(page);
  const began = Date.now();
  for (const at of [began, began + gapMs]) {
    await sleep(at - Date.now());
    // A system counts two clicks as a pair only within half a second.
    const click = {
      x,
      y,
      button: "left",
      timestamp: at / 1000,
      clickCount: at > began && gapMs < 500 ? 2 : 1,
    } as const;
    await Promise.all(
      (["mousePressed", "mouseReleased"] as const).map((type) =>
        mouse.send("Input.dispatchMouseEvent", { type, ...click }),
      ),
    );
  }
  await mouse.detach();
}

/** Double-clicks every kind of control that `visitors` can find, and returns those whose form was accepted. */
async function clickThrough(
  server: TestServer,
  flags: string[],
  visitors: string[],
  { gapMs, latencyMs }: (typeof TIMINGS)[0],
) {
  const host = await server.serve(flags);
  const relay = await startRelay(host.address, latencyMs);
  const page = await newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(120_000);
  page.on("dialog", (dialog) => dialog.accept().catch(() => {}));
  const clicks: string[] = [];
  page.on("console", (message) => message.text().startsWith("clicked ") && clicks.push(message.text()));
  await page.addInitScript(`document.addEventListener("click", ({ target }) => {
    const control = target.closest("a, button, input[data-submit]");
    if (control) console.log("clicked " + control.outerHTML.slice(0, 80));
  }, true)`);
  const [tried, accepted] = [new Set<string>(), new Set<string>()];

  // The quickest timing tries every record's forms. Those that must wait try one record's, which share their code.
  const keyOf = (kind: string) => (gapMs < 100 ? kind : kind.replace(/\/(records|items|bin)\/\w+/, "/$1"));

  const attempt = async (path: string, kind: string) => {
    await page.mouse.move(0, 0);
    await page.goto(relay.address + path);
    await settled(page);
    const control = await chooseControl(page, kind);
    if (!control) return;
    tried.add(keyOf(kind));
    await fillIn(control);
    const isPost = await control.evaluate(
      ({ type, form }: HTMLButtonElement) =>
        type !== "button" && form?.getAttribute("method") === "post" && !!form.querySelector("[name=_once]"),
    );
    await page.mouse.move(1, 1);
    clicks.length = relay.submitted.length = 0;
    await doubleClick(page, control, gapMs);
    const where = `${kind} on ${path}, ${gapMs} ms apart, with a latency of ${latencyMs} ms`;
    if (isPost) await expect.poll(() => relay.submitted.length, { timeout: 60_000, message: where }).toBeGreaterThan(0);
    await settled(page);

    expect.soft(clicks, where).toHaveLength(1);
    // The page that a form leads to may send one of its own, and a question is answered by sending the form again.
    const own = relay.submitted.filter(({ path }) => path === relay.submitted[0]?.path);
    expect
      .soft(
        own.slice(1).filter(({ isConfirmation }) => !isConfirmation),
        where,
      )
      .toEqual([]);
    const [first, second] = (await own.at(-1)?.replies) ?? [];
    expect.soft(second, where).toEqual(first);
    await settled(page);
    const problems = page.locator(".problem, [data-refusal], .notice.bad[role=alert], .field-error");
    const isRefused = (first?.status ?? 200) >= 400;
    // A box that sends its form is never busy, so its answer may still be on the way.
    if (isRefused) await problems.first().waitFor({ state: "attached", timeout: 10_000 });
    const shown = await problems.allInnerTexts();
    expect.soft(shown.length > 0, `${where}: ${shown}`).toBe(isRefused);
    if (first && !isRefused) accepted.add(kind);
    if (kind.endsWith("/language")) await page.context().clearCookies({ name: /_language$/ });
  };

  for (const visitor of visitors) {
    await page.context().clearCookies();
    if (visitor === "owner") await page.goto((await server.ok(["console"])).replace(host.address, relay.address));
    else await attempt("/sign-in", "Sign in /sign-in");
    // What a control does may bring out others, such as Restore after Delete.
    const absent = new Set<string>();
    for (;;) {
      const untried = (await findControls(page)).filter(
        ({ kind, path }) => !tried.has(keyOf(kind)) && !absent.has(kind + path) && !doneEarlier.has(kind),
      );
      const turn = Math.min(...untried.map((control) => control.turn));
      if (untried.length === 0) break;
      for (const { path, kind } of untried.filter((control) => control.turn === turn)) {
        if (!tried.has(keyOf(kind))) await attempt(path, kind);
        absent.add(kind + path);
        if (turn === 2) break;
      }
      if (turn === 3) break;
      if (turn === 2) await attempt("/sign-in", "Unlock /sign-in");
    }
  }
  await page.close();
  relay.close();
  await host.stop();
  return [...accepted];
}

// Were the search to find little, or every form to be refused, all of the above would hold too.
test.each([
  [
    "Novara",
    [
      ...["Revoke", "Allow again", "Approve", "on /switches", "Save", "Delete", "Restore", "Star"],
      ...["Change password", "Unlock", "Sign out"],
    ],
  ],
  [
    "Raindrop",
    ["Sign in", "Subscribe", "Import", "Mark as read", "Create token", "Revoke", "Add account", "Change password"],
  ],
  ["Helpdesk", ["Save .*/edit", "Delete", "Restore", "Change role"]],
  ["Extension", ["Count /tally", "Count in place", "Ask"]],
] as const)("%s: a double-click on any control is one action", LONG, async (name, expected) => {
  const { server, flags, visitors } = await CONSOLES[name]();
  const runs = TIMINGS.map((timing) => {
    const data = newFolder();
    cpSync(server.data, data, { recursive: true });
    return clickThrough(new TestServer(server.launcher, data), flags, visitors, timing);
  });
  const kinds = expected.map((kind) => expect.stringMatching(`^${kind}`));
  const all = await Promise.all(runs);
  for (const accepted of all) expect(accepted).toEqual(expect.arrayContaining(kinds));
  for (const kind of all[0] ?? []) if (all.every((accepted) => accepted.includes(kind))) doneEarlier.add(kind);
});
