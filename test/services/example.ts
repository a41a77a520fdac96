import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** The files of the manual's example, each under the name in its first line. */
export function exampleFiles(): Record<string, string> {
  const manual = readFileSync("docs/services.md", "utf8").replaceAll("\r\n", "\n");
  const blocks = manual.matchAll(/^```\w+\n(?:#|\/\/) (billing\/\S+)\n(.*?)^```/gms);
  return Object.fromEntries([...blocks].map(([, name, text]) => [name, text]));
}

export async function loopbackService(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
