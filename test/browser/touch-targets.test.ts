import { expect, test } from "vitest";
import { newPage, signIn } from "../harness/browser.js";
import { CONSOLES } from "./consoles.js";
import { findControls } from "./controls.js";

/** Runs in the page. A box is touched through its label, and a link within running text is as high as its line. */
function smallTargets(): string[] {
  for (const details of document.querySelectorAll("details")) details.open = true;
  const targets = "a[href]:not(.skip, .prose a, p a), button, summary, input:not([type=hidden]), select, textarea";
  const isLarge = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) >= 43.9;
  };
  return [...document.querySelectorAll<HTMLInputElement>(targets)]
    .filter((target) => target.checkVisibility() && ![target, ...(target.labels ?? [])].some(isLarge))
    .map((target) => `${location.pathname}: ${target.outerHTML.slice(0, 120)}`);
}

test.each(["Novara", "Raindrop", "Helpdesk"] as const)(
  "%s: every target on a phone has 44 px",
  { timeout: 400_000 },
  async (name) => {
    const { server, flags, visitors } = await CONSOLES[name]();
    const host = await server.serve(flags);
    const page = await newPage({ viewport: { width: 360, height: 720 } });
    page.setDefaultTimeout(120_000);
    const [small, seen] = [[] as string[], new Set<string>()];
    for (const visitor of visitors) {
      if (visitor === "owner") await page.goto(await server.ok(["console"]));
      else await signIn(page, host.address, visitor);
      for (const { path } of await findControls(page)) {
        if (seen.has(path)) continue;
        seen.add(path);
        await page.goto(host.address + path);
        small.push(...(await page.evaluate(smallTargets)));
      }
    }
    expect(seen.size).toBeGreaterThan(5);
    expect(small).toEqual([]);
  },
);
