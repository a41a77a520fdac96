import type { Command } from "toolwright/runtime";
import { withoutLogin } from "../feed/feed-url.js";
import { listSubscriptions, unsubscribe } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { ACCOUNT_OPTION } from "./account-option.js";

export const SUBSCRIPTIONS: Command = {
  usage: "subscriptions",
  description: "List an account's feeds, each with its last error.",
  options: ACCOUNT_OPTION,
  lists: true,
  async run({ options }, context) {
    const subscriptions = await listSubscriptions(tables(context.db), await context.account(options.account ?? ""));
    const rows = subscriptions.map(({ feedId, title, address, unreadCount, checkedAt, dueAt, error }) => {
      return { feedId, title, url: withoutLogin(address), unreadCount, checkedAt, dueAt, error };
    });
    return { rows };
  },
};

export const UNSUBSCRIBE: Command = {
  usage: "unsubscribe <feed-id>",
  description: "Unsubscribe an account from a feed. Its marks and stars on that feed go too.",
  options: ACCOUNT_OPTION,
  async run({ args: [feedId = ""], options }, context) {
    await unsubscribe(context, await context.account(options.account ?? ""), feedId);
    return { note: "Unsubscribed." };
  },
};
