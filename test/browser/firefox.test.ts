import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../harness/browser.js";
import { PASSWORD, TestServer } from "../harness/server.js";

// Playwright needs its own patched Firefox: over BiDi it sends a command that Debian's does not have.
test("Firefox signs in, saves, reveals and copies", { timeout: 300_000 }, async () => {
  const launching = launch({ browser: "firefox", executablePath: findProgram("firefox-esr"), timeout: 120_000 });
  const [browser, host] = await Promise.all([launching, TestServer.built("novara").serve()]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  const patiently = { timeout: 60_000 };
  const shown = () =>
    page.evaluate("document.readyState === 'complete' ? document.body.innerText : ''").catch(() => "");
  const sees = (text: string) => expect.poll(shown, patiently).toContain(text);

  await page.goto(/http\S+code=\S+/.exec(host.output.stdout)?.[0] ?? "");
  await page.goto(`${host.address}/security`);
  await page.type("[name=password]", PASSWORD);
  await page.type("[name=again]", `${PASSWORD}\n`);
  await sees("Lock now");
  await page.click("main [action$='/lock'] button");
  await sees("The vault is locked");
  await page.type("[name=password]", "wrong\n");
  await sees("The password is wrong");
  // The refused password is selected, so this replaces it.
  await page.keyboard.type(`${PASSWORD}\n`);
  await sees("Audit log");

  await page.goto(`${host.address}/records/memo/new`);
  await page.type("[name=name]", "My bank");
  await page.select("[name=type]", "网站");
  await page.click("[data-add]");
  await page.keyboard.type("Password");
  await page.type("[name$='.value']", "hunter2");
  await page.click("main form button.primary", { count: 2 });
  await sees("Saved.");
  expect(await page.content()).not.toContain("hunter2");

  await page.click("[data-reveal]");
  await sees("hunter2");
  await page.click(".secret [data-copy]");
  await sees("Copied");
  await page.goto(`${host.address}/items`);
  expect(String(await shown()).match(/My bank/g)).toHaveLength(1);
  await page.focus("[type=search]");
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await expect.poll(() => page.evaluate("document.activeElement.value"), patiently).toBe("hunter2");
  expect(faults).toEqual([]);
});
