import { holdRevocation } from "../access/held-revocations.js";
import type { ServerCommand } from "./server-command.js";

export const TOKEN_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "token create",
    description: "Make a token for HTTP, and print it. It is shown only this once.",
    options: [
      { flags: "--account <name>", description: "whose token it is", required: true },
      { flags: "--name <name>", description: "what it is for", required: true },
      { flags: "--days <days>", description: "how long it lasts", required: true },
      { flags: "--role <role>", description: "a role narrower than the account's" },
    ],
    async run({ options: { account = "", name = "", days, role } }, { accounts, tokens }) {
      const [secret] = await tokens.createFor(await accounts.find(account), { name, days: Number(days), role });
      return { text: secret };
    },
  },
  {
    usage: "token list",
    description: "List the tokens that have not been revoked.",
    options: [{ flags: "--account <name>", description: "only this account's" }],
    lists: true,
    async run({ options }, { accounts, tokens }) {
      const owner = options.account === undefined ? undefined : await accounts.find(options.account);
      const listed = await tokens.list(owner?.name);
      return {
        rows: listed.map(({ id, account, name, prefix, role, createdAt, expiresAt, lastUsedAt }) => ({
          id,
          account,
          name,
          prefix,
          role,
          createdAt,
          expiresAt,
          lastUsedAt,
        })),
      };
    },
  },
  {
    usage: "token revoke <id>",
    description: "Revoke a token, from its next request on.",
    options: [{ flags: "--account <name>", description: "only if it is this account's" }],
    async run({ args: [id = ""], options }, { accounts, tokens }) {
      const owner = options.account === undefined ? undefined : await accounts.find(options.account);
      await tokens.revoke(id, owner?.name);
      return { note: "The token is revoked." };
    },
    withoutStore({ args: [id = ""] }, site) {
      holdRevocation(site, "token", id);
      return {
        note: "The store cannot be opened now. If it has a token with this id, in any account, that is revoked.",
      };
    },
  },
];
