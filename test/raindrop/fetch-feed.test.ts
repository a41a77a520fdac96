import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { PassThrough } from "node:stream";
import { inspect } from "node:util";
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { FeedError } from "../../servers/raindrop/feed/feed-error.js";
import { MAX_FEED_BYTES } from "../../servers/raindrop/feed/limits.js";
import { type FetchOptions, fetchFeed as fetchInto } from "../../servers/raindrop/fetch/fetch-feed.js";

// Every address here leads to a server of the test's own, so a broken guard can reach nothing else.

const feed = Buffer.from("<rss><channel><title>News</title></channel></rss>");
const open = { allowPrivate: true };

/** Two spellings of one loopback address stand for the internet and for a private network. */
const PUBLIC = "127.0.0.1";
const PRIVATE = "::ffff:7f00:1";
const guarded = { allowPrivate: false, isPublic: (address: string) => address === PUBLIC };

async function fetchFeed(url: string, options: FetchOptions) {
  const chunks: Buffer[] = [];
  const result = await fetchInto(
    url,
    new PassThrough().on("data", (chunk) => chunks.push(chunk)),
    options,
  );
  return result.notModified ? result : { ...result, bytes: Buffer.concat(chunks) };
}

async function serve(answer: RequestListener = (_, response) => response.end(feed)) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  const connected = vi.fn();
  await once(server.on("connection", connected).listen(0, PUBLIC), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://${PUBLIC}:${port}/`, port, requests, connected };
}

function redirect(response: ServerResponse, location: string, status = 302): void {
  response.writeHead(status, { location }).end();
}

async function refusal(url: string, options: FetchOptions = open): Promise<FeedError> {
  const error = await fetchFeed(url, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FeedError);
  return error;
}

describe("a feed", () => {
  const validators = { etag: 'W/"1"', lastModified: "Tue, 02 Jul 2024 12:00:00 GMT" };

  test("comes with its charset and validators", async () => {
    const { url } = await serve((_, response) => {
      const headers = { etag: validators.etag, "last-modified": validators.lastModified };
      response.writeHead(200, { ...headers, "content-type": 'text/xml; Charset="gbk"' }).end(feed);
    });
    expect(await fetchFeed(`${url}#top`, open)).toEqual({ bytes: feed, address: url, charset: "gbk", ...validators });
  });

  test("is not modified only if that was asked", async () => {
    const { url, requests } = await serve((_, response) => response.writeHead(304).end());
    expect(await fetchFeed(url, { ...open, ...validators })).toEqual({ notModified: true });
    expect(requests[0]?.headers).toMatchObject({
      "if-none-match": validators.etag,
      "if-modified-since": validators.lastModified,
    });
    expect((await refusal(url)).message).toContain("304");
  });

  test("is found by the system's resolver", async () => {
    const { port } = await serve();
    expect(await fetchFeed(`http://localhost:${port}/`, open)).toMatchObject({ bytes: feed });
  });
});

describe("private addresses", () => {
  test.each([
    "127.0.0.1",
    "127.1",
    "2130706433",
    "0x7f000001",
    "0177.0.0.1",
    "127.0.0.1.",
    "①②⑦.0.0.1",
    "[::ffff:127.0.0.1]",
    "localhost",
  ])("%s is refused before any connection", async (host) => {
    const { port, connected } = await serve();
    const error = await refusal(`http://${host}:${port}/`, { allowPrivate: false });
    expect(error.message).toMatch(/not a public address.*--allow-private-feeds/);
    expect(connected).not.toHaveBeenCalled();
  });

  test.each(["http", "https"])("one among a name's addresses is enough, over %s", async (scheme) => {
    const { port, connected } = await serve();
    const error = await refusal(`${scheme}://localhost:${port}/`, {
      ...guarded,
      resolve: async () => [PUBLIC, PRIVATE],
    });
    expect(error.message).toContain("not a public address");
    expect(connected).not.toHaveBeenCalled();
  });

  test("a name is resolved once for each connection, and checked again after a redirect", async () => {
    const { port, requests } = await serve((_, response) => redirect(response, "/next"));
    const resolve = vi.fn(async () => [PRIVATE]).mockResolvedValueOnce([PUBLIC]);
    const error = await refusal(`http://localhost:${port}/`, { ...guarded, resolve });
    expect(error.message).toContain("not a public address");
    expect(resolve.mock.calls).toEqual([["localhost"], ["localhost"]]);
    expect(requests).toHaveLength(1);
  });

  test("a public site cannot redirect to one", async () => {
    const inside = await serve();
    const outside = await serve((_, response) => redirect(response, `http://[${PRIVATE}]:${inside.port}/`));
    expect((await refusal(outside.url, guarded)).message).toContain("not a public address");
    expect(outside.requests).toHaveLength(1);
    expect(inside.connected).not.toHaveBeenCalled();
  });
});

describe("redirects", () => {
  test("5 are followed, and 6 are not", async () => {
    const { url } = await serve((request, response) => {
      const left = Number(request.url?.slice(1));
      if (left === 0) response.end(feed);
      else redirect(response, `${left - 1}`, [301, 302, 303, 307, 308][left % 5]);
    });
    expect(await fetchFeed(`${url}5`, open)).toMatchObject({ bytes: feed, address: `${url}0` });
    expect((await refusal(`${url}6`)).message).toContain("more than 5 times");
  });

  test("to a path in UTF-8", async () => {
    const { url } = await serve((request, response) =>
      request.url === "/" ? redirect(response, Buffer.from("/café").toString("latin1")) : response.end(feed),
    );
    expect(await fetchFeed(url, open)).toMatchObject({ address: `${url}caf%C3%A9` });
  });

  test.each(["data:text/xml,<rss/>", "http://", ""])("not to %j", async (location) => {
    const { url } = await serve((_, response) => redirect(response, location));
    expect((await refusal(url)).message).toContain("not an HTTP address");
  });
});

describe("credentials", () => {
  test("stay with their origin, do not return to it, and are not in the final address", async () => {
    const other = await serve((_, response) => redirect(response, `${home.url}back`));
    const home = await serve((request, response) => {
      if (request.url === "/back") response.end(feed);
      else redirect(response, request.url === "/" ? "/away" : other.url);
    });
    const result = await fetchFeed(home.url.replace("//", "//ann:p%40ss:100%@"), open);
    const basic = `Basic ${btoa("ann:p@ss:100%")}`;
    expect(home.requests.map(({ headers }) => headers.authorization)).toEqual([basic, basic, undefined]);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(result).toMatchObject({ address: `${home.url}back` });
  });

  test("are not in the address of a feed that needs them", async () => {
    const { url } = await serve();
    expect(await fetchFeed(url.replace("//", "//ann:secret@"), open)).toMatchObject({ address: url });
  });
});

describe("size", () => {
  const encodings: [string, (bytes: Buffer) => Buffer][] = [
    ["identity", (bytes) => bytes],
    ["UTF-8", (bytes) => bytes],
    ["GZIP", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ];

  test.each(encodings)("is 10 MiB after decoding %s", async (encoding, compress) => {
    const { url } = await serve((request, response) => {
      response.writeHead(200, { "content-encoding": encoding });
      response.end(compress(Buffer.alloc(Number(request.url?.slice(1)), "a")));
    });
    const result = await fetchFeed(url + MAX_FEED_BYTES, open);
    expect(!result.notModified && result.bytes.equals(Buffer.alloc(MAX_FEED_BYTES, "a"))).toBe(true);
    expect((await refusal(url + (MAX_FEED_BYTES + 1))).message).toContain("10 MiB");
  });

  test.each<[string, RequestListener]>([
    ["declared", (_, response) => response.writeHead(200, { "content-length": MAX_FEED_BYTES + 1 }).flushHeaders()],
    ["sent", (_, response) => response.write(Buffer.alloc(MAX_FEED_BYTES + 1))],
    [
      "compressed",
      (_, response) => {
        const gzip = createGzip();
        gzip.pipe(response.writeHead(200, { "content-encoding": "gzip" }));
        gzip.write(Buffer.alloc(MAX_FEED_BYTES + 1), () => gzip.flush());
      },
    ],
  ])("too much %s is refused without waiting for the end", async (_, answer) => {
    const { url, requests } = await serve(answer);
    expect((await refusal(url)).message).toContain("10 MiB");
    await expect.poll(() => requests[0]?.socket.destroyed, { timeout: 30_000 }).toBe(true);
  });
});

describe("time", () => {
  test.each<[string, RequestListener]>([
    ["no answer", () => {}],
    ["half a body", (_, response) => response.write("<rss>")],
    ["half a body of no stated length", ({ socket }) => socket.write("HTTP/1.0 200 OK\r\n\r\n<rss>")],
  ])("runs out on %s", async (_, answer) => {
    const { url } = await serve(answer);
    expect((await refusal(url, { ...open, timeoutMs: 200 })).message).toContain("within 0.2 seconds");
  });

  test("is 30 seconds, counted in ticks", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const { url } = await serve((request, response) => {
      vi.advanceTimersByTime(Number(request.url?.slice(1)));
      response.end(feed);
    });
    expect(await fetchFeed(`${url}29000`, open)).toMatchObject({ bytes: feed });
    expect((await refusal(`${url}30000`)).message).toContain("within 30 seconds");
  });

  test("runs out on a lookup", async () => {
    const { port } = await serve();
    const options = { ...open, timeoutMs: 50, resolve: () => new Promise<string[]>(() => {}) };
    expect((await refusal(`http://localhost:${port}/`, options)).message).toContain("did not arrive");
  });

  test("a caller that stops waiting gets its own reason", async () => {
    const stop = new AbortController();
    const reason = new Error("Shutting down");
    const { url } = await serve(() => stop.abort(reason));
    await expect(fetchFeed(url, { ...open, signal: stop.signal })).rejects.toBe(reason);
    await expect(fetchFeed(url, { ...open, signal: stop.signal })).rejects.toBe(reason);
  });
});

describe("failures", () => {
  const encoded =
    (encoding: string, body: Buffer): RequestListener =>
    (_, response) =>
      response.writeHead(200, { "content-encoding": encoding }).end(body);

  test.each<[string, RequestListener]>([
    ["404 Not Found", (request, response) => response.writeHead(404, `No ${request.url}`).end(request.url)],
    ["name and password", (_, response) => response.writeHead(401).end()],
    ["206 Partial Content", (_, response) => response.writeHead(206).end(feed)],
    ["connection ended", ({ socket }) => socket.destroy()],
    ["connection ended", ({ socket }) => socket.end("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<rss>")],
    ["connection ended", ({ socket }) => socket.write("HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n")],
    ["not valid HTTP", ({ socket }) => socket.end("Hello\r\n")],
    ["damaged compressed data", encoded("gzip", gzipSync(feed).subarray(0, 30))],
    ["damaged compressed data", encoded("br", feed)],
  ])("%# says %j, and no secret", async (words, answer) => {
    const { port } = await serve(answer);
    const error = await refusal(`http://ann:s3cret@${PUBLIC}:${port}/?key=s3cret`);
    expect(error.message).toContain(words);
    expect(inspect(error)).not.toContain("s3cret");
  });

  test("a name that does not resolve", async () => {
    const { port } = await serve();
    const error = await refusal(`http://localhost:${port}/`, { ...open, resolve: () => Promise.reject(new Error()) });
    expect(error.message).toContain("localhost could not be found");
  });

  test("HTTPS to a site without it, and a scheme that is not HTTP", async () => {
    const { url } = await serve();
    expect((await refusal(url.replace("http", "https"))).message).toContain("No HTTPS connection");
    expect((await refusal(url.replace("http", "ftp"))).message).toContain("not an HTTP address");
  });

  test.each([
    ["120", 120],
    ["Tue, 02 Jul 2024 13:00:00 GMT", 3600],
    ["Tue, 02 Jul 2024 11:00:00 GMT", undefined],
    ["soon", undefined],
  ])("Retry-After: %s", async (header, seconds) => {
    vi.setSystemTime("2024-07-02T12:00:00Z");
    onTestFinished(() => void vi.useRealTimers());
    const { url } = await serve((_, response) => response.writeHead(429, { "retry-after": header }).end());
    expect((await refusal(url)).retryAfterSeconds).toBe(seconds);
  });
});
