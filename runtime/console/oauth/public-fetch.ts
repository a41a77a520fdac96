import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Agent, fetch as fetchWith, type RequestInit as Init } from "undici";
import { isPublicAddress } from "../../base/public-address.js";

const notPublic = (): Error => new Error("The address is not a public one.");

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
const publicLookup: LookupFunction = (host, options, done) =>
  lookup(host, { ...options, all: true }, (error, found) =>
    error || !found.every(({ address }) => isPublicAddress(address))
      ? done(error ?? notPublic(), [])
      : done(null, found),
  );

const dispatcher = new Agent({ connect: { lookup: publicLookup }, autoSelectFamily: true });

/** Gets what a stranger has named, by HTTPS from the open internet, and opens no connection to anywhere else. */
export const publicFetch: typeof fetch = async (input, init) => {
  const url = new URL(String(input));
  // Node connects to a literal without a lookup.
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (url.protocol !== "https:" || (isIP(host) && !isPublicAddress(host))) throw notPublic();
  // Some sites turn away a request that names no program.
  const headers = { ...Object.fromEntries(new Headers(init?.headers)), "user-agent": "toolwright" };
  const sent: Init = { headers, signal: init?.signal, redirect: "manual", dispatcher };
  return (await fetchWith(url, sent)) as unknown as Response;
};
