import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll } from "vitest";

const servers = new Set<ReturnType<typeof createServer>>();
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** A publisher on loopback. Each path answers with the text or the listener that `pages` has for it at the time. */
export async function startSite(pages: Record<string, string | Buffer | RequestListener> = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const page = pages[request.url?.slice(1) ?? ""];
    if (typeof page === "function") page(request, response);
    else response.writeHead(page === undefined ? 404 : 200).end(page);
  });
  servers.add(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { pages, requests, port, url: (path: string) => `http://127.0.0.1:${port}/${path}` };
}

export const rss = (title: string, ...items: string[]) =>
  `<rss version="2.0"><channel><title>${title}</title>${items.join("")}</channel></rss>`;

export const item = (guid: string, fields = `<title>${guid}</title>`) => `<item><guid>${guid}</guid>${fields}</item>`;

export const opml = (feeds: [text: string, url: string][]) =>
  `<opml version="2.0"><body>${feeds.map(([text, url]) => `<outline text="${text}" xmlUrl="${url}"/>`).join("")}</body></opml>`;

export interface Post {
  guid: string;
  link: string;
  title: string;
  text?: string;
  date?: string;
}

export function postsAsRss(posts: Post[]) {
  const items = posts.map(({ guid, link, title, text, date }) => {
    const fields = Object.entries({ guid, link, title, description: text, pubDate: date });
    return `<item>${fields.map(([name, value]) => (value ? `<${name}>${value}</${name}>` : "")).join("")}</item>`;
  });
  return rss("News", ...items);
}
