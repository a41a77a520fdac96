import type { Page } from "playwright-core";
import { beforeAll, expect, it } from "vitest";
import { newPage } from "../harness/browser.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";

const server = ResidentServer.built("helpdesk");
const SLOW = { timeout: 10_000 };
let address: string;
let page: Page;
const asked: string[] = [];
let agrees = true;

const press = (name: string) => page.getByRole("button", { name, exact: true }).press("Enter");
const tools = async () => (await server.json(["audit"])).map(({ tool }: { tool: string }) => tool);

beforeAll(async () => {
  ({ address } = await server.serve());
  page = await newPage({ viewport: { width: 375, height: 700 } });
  page.on("dialog", (dialog) => {
    asked.push(dialog.message());
    return agrees ? dialog.accept() : dialog.dismiss();
  });
  await page.goto(await server.ok(["console"]));
});

it("keeps a new token on the page until it is dismissed", async () => {
  await press("Enable");
  const token = await page.locator("#new-token").innerText();
  await page.getByRole("switch").press("Space");
  await page.locator("#switch-deletes[checked]").waitFor();
  expect(await page.locator("#new-token").innerText()).toBe(token);
  await press("Dismiss");
  await page.getByText("Set up another client").waitFor();
  expect(await page.content()).not.toContain(token);
});

it("asks before Disable, and before Enable on a page that is out of date", async () => {
  agrees = false;
  await press("Disable");
  await expect.poll(() => asked.at(-1), SLOW).toContain("stops working for good");
  expect(await tools()).not.toContain("console.access.disable");
  agrees = true;
  await press("Disable");
  await page.getByText("Access is off").waitFor();

  await server.ok(["enable"]);
  await press("Enable");
  await expect.poll(async () => asked.at(-1) + (await page.content()), SLOW).toContain("after you opened this page");
});

it("keeps a refused account as it was typed", async () => {
  await page.goto(`${address}/accounts`);
  await page.locator("[name=name]").fill("a-rather-long-name@example.org");
  await page.locator("[name=password]").fill("short");
  await page.locator("[name=role]").selectOption("supervisor");
  await press("Add account");
  await page.locator("[name=password][aria-invalid=true]").fill(PASSWORD);
  await press("Add account");
  await page.getByText("The account is added.").waitFor();
  expect(await server.json(["account", "list"])).toMatchObject([
    { name: "a-rather-long-name@example.org", role: "supervisor" },
  ]);
});

it("gives the audit log's caller the width of a phone", async () => {
  await page.goto(`${address}/audit`);
  expect((await page.locator(".log td:nth-child(2)").first().boundingBox())?.width).toBeGreaterThan(280);
});
