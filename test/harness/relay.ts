import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface Submitted {
  readonly path: string;
  readonly isConfirmation: boolean;
  /** What the server said to the form, and to the same form sent again at the same time. */
  readonly replies: Promise<{ status?: number; text: string }[]>;
}

/** Stands between a browser and a console on loopback. It delays each reply, and sends each rendered form twice. */
export async function startRelay(address: string, latencyMs: number) {
  const submitted: Submitted[] = [];
  const pass = async ({ url, method, headers }: IncomingMessage, body: Buffer) => {
    const sent = request(address + url, { method, headers, agent: false }).end(body);
    const [reply] = (await once(sent, "response")) as [IncomingMessage];
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  };
  const relay = createServer(async (incoming, response) => {
    try {
      const body = await buffer(incoming);
      const passing = (body.includes("_once") ? [1, 2] : [1]).map(() => pass(incoming, body));
      const all = Promise.all(passing);
      if (body.includes("_once")) {
        const replies = all.then((both) => both.map(({ status, body }) => ({ status, text: String(body) })));
        submitted.push({ path: incoming.url ?? "", isConfirmation: body.includes("_confirmed"), replies });
      }
      const [[reply]] = await Promise.all([all, sleep(latencyMs)]);
      response.writeHead(reply?.status ?? 502, reply?.headers).end(reply?.body);
    } catch {
      response.destroy();
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  return {
    address: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    submitted,
    close: () => relay.close().closeAllConnections(),
  };
}
