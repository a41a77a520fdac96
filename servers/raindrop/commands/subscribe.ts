import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { lacksScheme, withoutLogin } from "../feed/feed-url.js";
import { withFeedAt } from "../refresh/find-feed.js";
import { subscribe } from "../refresh/subscribe.js";
import { ACCOUNT_OPTION } from "./account-option.js";

export const SUBSCRIBE: Command = {
  usage: "subscribe <source...>",
  description:
    "Subscribe an account to feeds, each a feed's URL, a site's address or a file, fetch them, and print each feed's id.",
  options: ACCOUNT_OPTION,
  // It deletes its downloads.
  finishesItself: true,
  async run({ args, options, cwd, signal }, context) {
    const account = await context.account(options.account ?? "");
    const feedIds: string[] = [];
    const problems: string[] = [];
    for (const source of args) {
      try {
        const file = fileAt(source, cwd);
        const attempt = (address: string) => subscribe(context, account, address, { allowFiles: true, signal });
        feedIds.push(await (file ? attempt(file) : withFeedAt(source, attempt)));
      } catch (error) {
        if (!(error instanceof FeedError)) throw error;
        problems.push(`${withoutLogin(source)}: ${error.message}`);
        for (const { address, title } of error.offered ?? [])
          problems.push(`  ${withoutLogin(address)}  ${title}`.trimEnd());
      }
    }
    return { text: feedIds.join("\n") || undefined, note: problems.join("\n"), failed: problems.length > 0 };
  },
};

/** `news.xml` has the shape of a site's name too. */
const FILE_NAME = /^[^/]+\.(xml|rss|atom|rdf|json|html?|opml|txt)$/i;

function fileAt(source: string, cwd: string): string | undefined {
  if (source.startsWith("file:///")) return new URL(source).href;
  if (/^\s*[a-z][\w+.-]+:\/\//i.test(source)) return undefined;
  const path = resolve(cwd, source);
  return lacksScheme(source) && !FILE_NAME.test(source) && !existsSync(path) ? undefined : pathToFileURL(path).href;
}
