import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { FeedError } from "../feed/feed-error.js";

export interface Guard {
  resolve(hostname: string): Promise<string[]>;
  allows(address: string): boolean;
  signal: AbortSignal;
}

/** Node's own 250 ms gives up on a distant site's working address before it can answer. */
const ATTEMPT_TIMEOUT_MS = 2000;

/** Sends one GET on a connection of its own, and only to an address that the guard allows. */
export function guardedGet(url: URL, headers: OutgoingHttpHeaders, guard: Guard): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // Node connects to a literal without a lookup. `URL` has already reduced its many spellings to one.
    const host = url.hostname.replace(/^\[|\]$/g, "");
    if (isIP(host)) checkAddresses(host, [host], guard);

    const { Agent, get } = url.protocol === "https:" ? https : http;
    const agent = new Agent({
      lookup: guardedLookup(guard),
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: ATTEMPT_TIMEOUT_MS,
    });
    get(url, { agent, headers, signal: guard.signal }, resolve)
      .on("error", reject)
      // After an unasked-for 101, Node closes the request with neither a response nor an error.
      .on("close", () => reject(new Error("The connection closed without a response.")));
  });
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
function guardedLookup(guard: Guard): LookupFunction {
  async function lookUp(host: string) {
    const addresses = await guard.resolve(host).catch(() => []);
    checkAddresses(host, addresses, guard);
    return addresses.map((address) => ({ address, family: isIP(address) }));
  }
  return (host, _options, done) => {
    lookUp(host).then(
      (addresses) => done(null, addresses),
      (error) => done(error, []),
    );
  };
}

function checkAddresses(host: string, addresses: string[], guard: Guard): void {
  if (addresses.length === 0) throw new FeedError(`The site ${host} could not be found. Check the feed's address.`);
  if (addresses.every((address) => guard.allows(address))) return;
  throw new FeedError(
    `The feed leads to ${host}, which is not a public address. Raindrop fetches from a private network only when it is started with --allow-private-feeds.`,
  );
}
