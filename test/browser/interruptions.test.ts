import type { Page } from "playwright-core";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { tallySpec } from "../console/tally-server.js";
import { newPage, signIn } from "../harness/browser.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD, type TestServer } from "../harness/server.js";

let page: Page;
let host: Awaited<ReturnType<TestServer["serve"]>>;
const dialogs: string[] = [];

const button = (name: string, on = page) => on.getByRole("button", { name, exact: true }).first();
const sees = (text: string) => page.getByText(text).first().waitFor();
const field = (name: string) => page.locator(`main [name="${name}"]:visible`).first();
const open = async (path: string) => {
  page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
  await page.mouse.move(0, 0);
  await page.goto(host.address + path);
  dialogs.length = 0;
  page.removeAllListeners("dialog").on("dialog", (dialog) => dialogs.push(dialog.type()) && dialog.dismiss());
};
const restart = (server: TestServer) => server.serve(["--port", new URL(host.address).port]);

afterEach(async () => {
  const stored = await page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }, history.state])");
  expect(stored).not.toMatch(/draft|hunter2/);
});

describe("an extension's plain form", { timeout: 180_000 }, () => {
  const server = ResidentServer.ofSpec(tallySpec());
  beforeAll(async () => {
    await server.account("ann");
    await server.account("bo");
    host = await server.serve();
    page = await newPage({ viewport: { width: 900, height: 400 } });
    await signIn(page, host.address, "ann");
  }, 180_000);

  const write = async (word: string) => {
    await open("/tally");
    await field("colour").selectOption("blue");
    await field("word").click();
    await page.keyboard.type(word);
  };
  const save = async (word: string) => {
    await field("word").press("Enter");
    await sees(`${word} blue`);
    expect(await page.getByText(`${word} blue`).count()).toBe(1);
  };

  test("stays as typed when it is refused, and is a new action once corrected", async () => {
    await write("no");
    await button("Count").click();
    await sees("Not that word.");
    expect([await field("word").inputValue(), await field("colour").inputValue()]).toEqual(["no", "blue"]);
    await page.keyboard.press("Shift+Tab");
    await field("word").fill("corrected");
    await save("corrected");
  });

  test("keeps its draft through an inline form and another language, and warns before a link or signing out", async () => {
    await write("draft one");
    await button("Count in place").focus();
    await page.evaluate("scrollTo(0, 150)");
    await page.keyboard.press("Enter");
    await page.getByText("inline", { exact: true }).waitFor();
    expect(await page.evaluate("[scrollY, document.activeElement.textContent]")).toEqual([150, "Count in place"]);
    await button("中文").click();
    await button("English").press("Enter");
    await button("中文").waitFor();
    expect(dialogs).toEqual([]);

    await page.getByRole("link", { name: "Tokens" }).click({ noWaitAfter: true });
    await expect.poll(() => dialogs, { timeout: 30_000 }).toEqual(["beforeunload"]);
    await button("Sign out").click();
    expect(dialogs).toEqual(["beforeunload", "confirm"]);
    await save("draft one");
  });

  test("is saved after a sign-in in another tab, but never as someone else", async () => {
    await write("draft two");
    const signInAs = (login: string) =>
      page.request.post(`${host.address}/sign-in`, { form: { login, password: PASSWORD } });
    await signInAs("bo");
    await page.keyboard.press("Enter");
    await sees("Someone else has signed in.");
    await signInAs("ann");
    await save("draft two");
  });

  test("outlives its session", async () => {
    await write("draft three");
    await server.ok(["account", "password", "ann", "--password-stdin"], { input: PASSWORD });
    await page.keyboard.press("Enter");
    await sees("What you typed is kept in this tab.");
    await field("login").fill("ann");
    await field("password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await sees("You are signed in again.");
    await save("draft three");
  });

  test("puts a refused tick back, and does nothing when its question is declined", async () => {
    await open("/tally");
    await page.getByLabel("Never").click();
    await sees("Not that word.");
    expect(await page.getByLabel("Never").isChecked()).toBe(false);
    await button("Dismiss").click();
    await button("Ask").click();
    await expect.poll(() => dialogs, { timeout: 30_000 }).toEqual(["confirm"]);
    await open("/tally");
    expect(await page.getByText("ask", { exact: true }).count()).toBe(0);
  });

  test("keeps its page while the server is stopped", async () => {
    await write("draft four");
    await host.stop();
    await page.keyboard.press("Enter");
    await sees("The server did not answer.");
    host = await restart(server);
    await save("draft four");
  });
});

describe("the vault", { timeout: 180_000 }, () => {
  const server = ResidentServer.built("novara");
  let memo: string;
  beforeAll(async () => {
    host = await server.serve();
    page = await newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    await page.goto(/http\S+code=\S+/.exec(host.output.stdout)?.[0] ?? "");
    await open("/records/memo/new");
    await field("name").fill("Bank");
    await field("type").selectOption({ label: "Website" });
    await page.locator("[data-add]").last().click();
    await page.keyboard.type("Password");
    await page.locator("[name$='.value']").last().fill("hunter2");
    await button("Save").click();
    await button("Reveal").waitFor();
    memo = new URL(page.url()).pathname;
  }, 180_000);

  test("keeps a draft while a client's request is answered", async () => {
    const client = await server.connectStdio(await server.ok(["enable"]), "1.x");
    await open(`${memo}/edit`);
    await field("name").fill("draft name");
    const called = client.raw("list_items");
    await button("Approve").waitFor();
    expect(await page.evaluate("document.activeElement.name")).toBe("name");
    await button("Approve").click();
    await called;
    await button("Approve").waitFor({ state: "detached" });
    expect([await field("name").inputValue(), dialogs]).toEqual(["draft name", []]);
  });

  test("keeps a new token on the page while a switch is set", async () => {
    await open("/access");
    page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
    await button("New token").click();
    const token = await page.locator("#new-token").innerText();
    const main = await page.locator("main").elementHandle();
    await page.getByRole("switch").first().click();
    await main?.waitForElementState("hidden");
    expect(await page.locator("#new-token").innerText()).toBe(token);
  });

  test("says that Copy and Reveal failed, on a stale page and without a clipboard", async () => {
    await open(memo);
    await page.evaluate("navigator.clipboard.writeText('before')");
    await page.locator(".secret [name=_version]").evaluate((input) => input.setAttribute("value", "earlier"));
    await button("Copy").click();
    await sees("Nothing was copied. This has changed.");
    await button("Reveal").click();
    await sees("It cannot be shown. This has changed.");
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe("before");

    await open(memo);
    await page.evaluate("delete Navigator.prototype.clipboard");
    await button("Copy").click();
    await sees("does not let this page use the clipboard");
  });

  test("puts a cell back while the server is stopped, and keeps the error until it is dismissed", async () => {
    await open("/access");
    const other = await newPage({ storageState: await page.context().storageState() });
    await other.goto(host.address + memo);
    await page.clock.install();
    await host.stop();
    const cell = page.locator(".matrix [value='read:note'][type=checkbox]");
    expect(await cell.isChecked()).toBe(true);
    await cell.click();
    await sees("The change was not confirmed.");
    await page.clock.fastForward(60_000);
    expect([await cell.isChecked(), await page.locator(".problem").count()]).toEqual([true, 1]);
    await button("Dismiss").click();
    expect(await page.locator(".problem").count()).toBe(0);
    await button("Copy", other).click();
    await other.getByText("Nothing was copied. The server did not answer.").waitFor();
    await page.close();
    page = other;
    host = await restart(server);
  });

  test.each(["here", "in another tab"])(
    "takes an edit off the screen at a lock, and saves it after unlocking %s",
    async (where) => {
      if (where === "here") {
        await open("/security");
        await field("password").fill(PASSWORD);
        await field("again").fill(PASSWORD);
        await button("Set password").click();
        await button("Lock now").waitFor();
      }
      await open(`${memo}/edit`);
      await field("name").fill(`draft unlocked ${where}`);
      await server.ok(["lock"]);
      await sees("The vault is locked");
      const values = await page.evaluate("[...document.querySelectorAll('input, textarea')].map(({ value }) => value)");
      expect((await page.content()) + values).not.toMatch(/hunter2|Bank|draft unlocked/);

      if (where === "here") {
        await field("password").fill(PASSWORD);
        await page.keyboard.press("Enter");
      } else await page.request.post(`${host.address}/sign-in`, { form: { password: PASSWORD } });
      await sees("You are signed in again.");
      await button("Save").click();
      await page.getByRole("heading", { name: `draft unlocked ${where}` }).waitFor();
      await page.waitForLoadState();
      await button("Reveal").click();
      await sees("hunter2");
      expect(dialogs).toEqual([]);
    },
  );
});
