import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { normalizeFeedUrl, withoutLogin } from "../feed/feed-url.js";
import { subscribe } from "../refresh/subscribe.js";
import { ACCOUNT_OPTION } from "./account-option.js";

export const SUBSCRIBE: Command = {
  usage: "subscribe <source...>",
  description: "Subscribe an account to feeds, each a URL or a file, fetch them, and print each feed's id.",
  options: ACCOUNT_OPTION,
  // It deletes its downloads.
  finishesItself: true,
  async run({ args, options, cwd, signal }, context) {
    const account = await context.account(options.account ?? "");
    const feedIds: string[] = [];
    const problems: string[] = [];
    for (const source of args) {
      try {
        feedIds.push(await subscribe(context, account, addressOf(source, cwd), { allowFiles: true, signal }));
      } catch (error) {
        if (!(error instanceof FeedError)) throw error;
        problems.push(`${withoutLogin(source)}: ${error.message}`);
      }
    }
    return { text: feedIds.join("\n") || undefined, note: problems.join("\n"), failed: problems.length > 0 };
  },
};

function addressOf(source: string, cwd: string): string {
  if (source.startsWith("file:///")) return new URL(source).href;
  return /^\s*[a-z][\w+.-]+:\/\//i.test(source) ? normalizeFeedUrl(source) : pathToFileURL(resolve(cwd, source)).href;
}
