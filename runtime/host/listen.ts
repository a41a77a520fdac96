import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { ToolError } from "../base/tool-error.js";

export interface Bound {
  readonly port: number;
  /** The name and the port, as a URL has them. */
  readonly authority: string;
}

/** `flags` are those with which the owner would choose another place. */
export async function listen(
  server: Server,
  port: number,
  hostname: string,
  flags = "--port or --host",
): Promise<Bound> {
  await once(server.listen(port, hostname), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new ToolError(
      "unavailable",
      `Cannot listen on ${hostname}, port ${port} (${code}). Choose another with ${flags}.`,
    );
  });
  const { port: given } = server.address() as AddressInfo;
  return { port: given, authority: `${hostname.includes(":") ? `[${hostname}]` : hostname}:${given}` };
}
