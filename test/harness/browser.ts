import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect } from "vitest";
import { PASSWORD } from "./server.js";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

let browser: Promise<Browser> | undefined;
const faults: string[] = [];
afterAll(async () => {
  await (await browser)?.close();
  expect(faults, "errors of the pages' script, and whatever the content security policy blocked").toEqual([]);
});

export function findProgram(name: string) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`The browser tests need ${name} on PATH.`);
  return found;
}

/** A page with cookies of its own. A script error or a blocked resource on it fails the test file. */
export async function newPage(options: BrowserContextOptions = {}) {
  browser ??= chromium.launch({ executablePath: findProgram("chromium"), args: QUIET });
  const page = await (await browser).newPage({ locale: "en-US", ...options });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  return page;
}

export async function signIn(page: Page, address: string, login: string, password = PASSWORD) {
  await page.goto(address);
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.locator(".side nav").waitFor();
}
