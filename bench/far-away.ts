import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Relays connections to the database at `url`, each way delayed by half of `tripMs`. It gives the URL of the relay. */
export async function farAway(url: string, tripMs: number): Promise<{ url: string; close(): void }> {
  const far = new URL(url);
  const [port, hostname] = [Number(far.port), far.hostname];
  const pass = (from: Socket, to: Socket): void => {
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), tripMs / 2));
    from.on("error", () => {}).on("close", () => setTimeout(() => to.destroy(), tripMs / 2));
  };
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: hostname, noDelay: true });
    pass(client, server);
    pass(server, client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  far.port = String((relay.address() as AddressInfo).port);
  return { url: far.href, close: () => void relay.close() };
}
