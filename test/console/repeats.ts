import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { consoleListener } from "../../runtime/console/listener.js";
import type { ConsoleOptions } from "../../runtime/console/place.js";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { hostOf } from "../harness/host.js";
import { Visitor } from "./browserless.js";

/** A console in this process, with its owner signed in. */
export async function consoleOf(server: ServerDefinition, database?: string, options: ConsoleOptions = {}) {
  const started = await hostOf(server, { database });
  const web = createServer(consoleListener(started.host, options)).listen(0, "127.0.0.1");
  onTestFinished(() => web.close().closeAllConnections());
  await once(web, "listening");
  const address = `http://127.0.0.1:${(web.address() as AddressInfo).port}`;
  const owner = new Visitor(address);
  await owner.open(await started.host.links.forOwner(""));
  return { ...started, address, owner };
}

/** What a browser would send from the page as it is rendered now. */
export async function formOn(visitor: Visitor, path: string, fields: Record<string, string>) {
  const { html } = await visitor.open(path);
  return { _csrf: visitor.csrf, _once: /name="_once" value="([^"]+)"/.exec(html)?.[1] ?? "", ...fields };
}

/** The same browser as it is now, whose cookies later replies do not change. */
export function twinOf(visitor: Visitor, address = visitor.address) {
  const twin = new Visitor(address);
  for (const [name, value] of visitor.cookies) twin.cookies.set(name, value);
  return twin;
}

export const tokenIn = ({ html }: { html: string }) => /id="new-token"[^>]*>([^<]+)/.exec(html)?.[1];
