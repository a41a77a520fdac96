import { lookup } from "node:dns/promises";
import type { OutgoingHttpHeaders } from "node:http";
import type { Writable } from "node:stream";
import { isPublicAddress } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { normalizeFeedUrl } from "../feed/feed-url.js";
import { startDeadline } from "./deadline.js";
import { networkFailure, statusFailure } from "./explain-failure.js";
import { followRedirects } from "./follow-redirects.js";
import type { Guard } from "./guarded-get.js";
import { ACCEPT_ENCODING, readBody } from "./read-body.js";

export interface FetchOptions {
  allowPrivate: boolean;
  etag?: string;
  lastModified?: string;
  /** Aborting rejects with the signal's reason, and not a `FeedError`: the feed is not at fault. */
  signal?: AbortSignal;
  /** For everything: lookups, redirects and the body. */
  timeoutMs?: number;
  /** Gives every IP address of a name. */
  resolve?: (hostname: string) => Promise<string[]>;
  /** For tests, which have only loopback to stand for the internet. */
  isPublic?: (address: string) => boolean;
}

export interface FetchedFeed {
  notModified?: false;
  /** Where the redirects ended, without credentials. */
  address: string;
  charset?: string;
  etag?: string;
  lastModified?: string;
}

export type FetchResult = FetchedFeed | { notModified: true };

const HEADERS = {
  accept: "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8",
  "accept-encoding": ACCEPT_ENCODING,
  "user-agent": "Raindrop (feed reader)",
};

/** Downloads a feed into `sink`, or throws a `FeedError` that repeats no password or query from its address. */
export async function fetchFeed(url: string, sink: Writable, options: FetchOptions): Promise<FetchResult> {
  const { allowPrivate, etag, lastModified, signal, timeoutMs = 30_000 } = options;
  const { resolve = systemResolve, isPublic = isPublicAddress } = options;
  const conditions = {
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  const { signal: deadline, clear } = startDeadline(timeoutMs);
  try {
    return await download(normalizeFeedUrl(url), sink, conditions, {
      resolve,
      allows: (address) => allowPrivate || isPublic(address),
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
  } catch (error) {
    signal?.throwIfAborted();
    // A full disk under the sink is not the site's fault.
    if (error instanceof FeedError || (error as NodeJS.ErrnoException).code === "ENOSPC") throw error;
    if (!deadline.aborted) throw networkFailure(error);
    throw new FeedError(`The feed did not arrive within ${timeoutMs / 1000} seconds. Try again later.`);
  } finally {
    clear();
  }
}

async function download(
  url: string,
  sink: Writable,
  conditions: OutgoingHttpHeaders,
  guard: Guard,
): Promise<FetchResult> {
  const { response, address } = await followRedirects(url, { ...HEADERS, ...conditions }, guard);
  try {
    const { statusCode, headers } = response;
    if (statusCode === 304 && Object.keys(conditions).length > 0) return { notModified: true };
    if (statusCode !== 200 && statusCode !== 203) throw statusFailure(response);
    await readBody(response, sink, guard.signal);
    return {
      address,
      charset: /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(headers["content-type"] ?? "")?.[1],
      etag: headers.etag,
      lastModified: headers["last-modified"],
    };
  } finally {
    response.destroy();
  }
}

async function systemResolve(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}
