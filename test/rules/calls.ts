import { expect } from "vitest";
import type { Identity } from "../../runtime/definition/identify.js";
import { callTool } from "../../runtime/mcp/served.js";
import type { hostOf } from "../harness/host.js";

export type Running = Awaited<ReturnType<typeof hostOf>>;

/** A call through admission, as its result or the text of its refusal. */
// biome-ignore lint/suspicious/noExplicitAny: a result has the shape of its tool.
export async function callAs({ host }: Running, who: Identity, tool: string, args: object = {}): Promise<any> {
  const result = await callTool(host, await host.pipeline.admit(host.callers.known(who, "test"), tool), tool, {
    ...args,
  });
  return result?.structuredContent ?? result?.content[0].text;
}

export async function titlesOf(running: Running, who: Identity, tool: string, args: object = {}) {
  const titles: string[] = [];
  for (let cursor: string | undefined; cursor !== null; ) {
    const page = await callAs(running, who, tool, { limit: 2, ...args, cursor });
    expect(page.nextCursor === null || page.items.length === (args.limit ?? 2), "a page is full").toBe(true);
    titles.push(...page.items.map(({ title }) => title));
    cursor = page.nextCursor;
  }
  return titles;
}
