import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Command, ToolError } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { MAX_OPML_BYTES } from "../feed/limits.js";
import { exportOpml } from "../opml/export-opml.js";
import { importOpml } from "../opml/import-opml.js";
import { ACCOUNT_OPTION } from "./account-option.js";

export const OPML_IMPORT: Command = {
  usage: "opml import <file>",
  description: "Subscribe an account to the feeds in an OPML file, without fetching them.",
  options: ACCOUNT_OPTION,
  async run({ args: [file = ""], options, cwd }, context) {
    const account = await context.account(options.account ?? "");
    // `end` is inclusive, and that one byte more shows that the file is too large.
    const bytes = await buffer(createReadStream(resolve(cwd, file), { end: MAX_OPML_BYTES }));
    const { added, skipped, isFull } = await importOpml(context, account, bytes).catch((error) => {
      throw error instanceof FeedError ? new ToolError("invalid_arguments", error.message) : error;
    });
    return {
      text: `Subscriptions added: ${added}. Skipped: ${skipped.length}.`,
      note: skipped.map(({ what, reason }) => `Skipped ${what}: ${reason}`).join("\n"),
      failed: isFull,
    };
  },
};

export const OPML_EXPORT: Command = {
  usage: "opml export",
  description: "Print an account's subscriptions as OPML.",
  options: ACCOUNT_OPTION,
  async run({ options }, context) {
    const { opml, files } = await exportOpml(context, await context.account(options.account ?? ""));
    return {
      text: opml.trimEnd(),
      note: files > 0 ? `Left out, since they are files and not addresses: ${files}.` : "",
    };
  },
};
