import type { Command } from "toolwright/runtime";

export const ACCOUNT_OPTION: Command["options"] = [
  { flags: "--account <name>", description: "whose subscriptions", required: true },
];
