import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { makeCertificates } from "../databases/certificates.js";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { item, rss, startSite } from "../raindrop/site.js";

const raindrop = TestServer.built("raindrop");
beforeAll(() => raindrop.account("ann"));

const subscribe = (sources: string[], env = {}) =>
  raindrop.run(["subscribe", "--account", "ann", "--allow-private-feeds", ...sources], { env });
const feeds = () => raindrop.json(["subscriptions", "--account", "ann"]);
const page = (head: string) => `<!doctype html><html><head>${head}</head><body><p>Welcome</body></html>`;
const offer = (href: string, title = "") =>
  `<link rel="alternate" type="application/rss+xml" href="${href}" title="${title}">`;

describe("over HTTPS", async () => {
  const { ca, cert, key } = await makeCertificates(newFolder());
  const trusting = { NODE_EXTRA_CA_CERTS: ca };
  async function listen(host: string) {
    const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, ({ url }, response) =>
      response.end(url === "/" ? page(offer("/found")) : rss(`Secure ${url}`, item("a"))),
    );
    afterAll(() => void server.close());
    await once(server.listen(0, host), "listening");
    return `${host}:${(server.address() as AddressInfo).port}`;
  }
  const [named, unnamed] = [await listen("127.0.0.1"), await listen("127.0.0.2")];

  test("subscribes to a feed, and to a site that is typed without its scheme", async () => {
    expect(await subscribe([`https://${named}/feed`, named], trusting)).toMatchObject({ status: 0 });
    expect(await feeds()).toMatchObject([
      { title: "Secure /feed", url: `https://${named}/feed`, unreadCount: 1 },
      { title: "Secure /found", url: `https://${named}/found` },
    ]);
  });

  test("says what is wrong with a certificate, and does not go on without one", async () => {
    const untrusted = await subscribe([`${named}/other`]);
    expect(untrusted).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("not from an authority that this server trusts"),
    });
    const misnamed = await subscribe([`https://${unnamed}/other`], trusting);
    expect(misnamed).toMatchObject({ status: 1, stderr: expect.stringContaining("certificate is for another name") });
  });
});

test("a page leads to its one feed, lists several, and leads no further than one step", async () => {
  const site = await startSite({
    one: page(`<BASE HREF="/blog/"><LINK REL="Alternate home" TYPE='application/atom+xml' HREF=feed?a=1&amp;b>
      <link rel="alternate" type="application/json" href="/api"><!-- ${offer("/old")} -->${offer("feed?a=1&amp;b")}`),
    "blog/feed?a=1&b": rss("Blog"),
    two: page(offer("/posts", "Posts") + offer("/comments", "Caf&eacute; talk")),
    loop: page(offer("/loop")),
    file: page(offer("file:///feed.xml")),
  });
  const { stderr } = await subscribe([`127.0.0.1:${site.port}/one`, ...["two", "loop", "file"].map(site.url)]);
  expect(await feeds()).toContainEqual(expect.objectContaining({ title: "Blog", url: site.url("blog/feed?a=1&b") }));
  expect(stderr).toContain(`\n  ${site.url("posts")}  Posts\n  ${site.url("comments")}  Café talk\n`);
  expect(stderr).toContain(`${site.url("file")}: This is not a feed`);
  expect(site.requests.map(({ url }) => url)).toEqual(["/one", "/blog/feed?a=1&b", "/two", "/loop", "/loop", "/file"]);
});

test("an account that is removed takes its feeds along", async () => {
  const site = await startSite({ feed: rss("Own", item("a")) });
  await raindrop.account("bo");
  await raindrop.ok(["subscribe", "--account", "bo", "--allow-private-feeds", site.url("feed")]);
  await raindrop.ok(["account", "remove", "bo", "--yes"]);
  await raindrop.account("bo");
  expect(await raindrop.json(["subscriptions", "--account", "bo"])).toEqual([]);
  await raindrop.run(["refresh", "--allow-private-feeds"]);
  expect(site.requests).toHaveLength(1);
});
