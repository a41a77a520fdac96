import { type Account, isDisabled } from "../access/accounts.js";
import { storedClaims } from "../access/claims.js";
import { suspensionOf } from "../access/suspensions.js";
import { ToolError } from "../base/tool-error.js";
import { addAccount, type Belongings, belongingsOf, removeAccount } from "../records/account-lifecycle.js";
import { CLAIM_OPTION, claimOptions, UNSET_OPTION } from "./claim-options.js";
import type { CommandParts, ServerCommand } from "./server-command.js";

export const ACCOUNT_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "account add <name>",
    description: "Make an account.",
    options: [
      { flags: "--role <role>", description: "its role (default: the spec's defaultRole)" },
      CLAIM_OPTION,
      { flags: "--inherit", description: "give it the data that a removed account of this name left" },
    ],
    readsPassword: true,
    setsPassword: true,
    async run({ args: [name = ""], options, flags, password = "" }, parts) {
      const claims = claimOptions(parts.server.policy, options);
      const account = await addAccount(parts, { name, password, role: options.role, claims, inherits: flags.inherit });
      return { note: `Added ${account.name}, with the role ${account.role}.` };
    },
  },
  {
    usage: "account password <name>",
    description: "Give an account a new password, and sign it out of the console.",
    readsPassword: true,
    setsPassword: true,
    async run({ args: [name = ""], password = "" }, { accounts }) {
      await accounts.setPassword(await accounts.find(name), password);
      return { note: "The password is changed." };
    },
  },
  {
    usage: "account list",
    description: "List the accounts.",
    lists: true,
    async run(_, { accounts, server }) {
      return {
        rows: (await accounts.list()).map((account) => {
          const { name, role, createdAt } = account;
          const claims = server.policy.claims && { claims: storedClaims(account) ?? {} };
          return { name, role, ...claims, status: isDisabled(account) ? "disabled" : "enabled", createdAt };
        }),
      };
    },
  },
  {
    usage: "account set <name>",
    description: "Change an account, from its next call on.",
    options: [
      { flags: "--role <role>", description: "its new role; tokens that allow more are refused" },
      CLAIM_OPTION,
      UNSET_OPTION,
    ],
    async run({ args: [name = ""], options }, parts) {
      const { accounts, server } = parts;
      const [{ role }, claims] = [options, claimOptions(server.policy, options)];
      if (role === undefined && !claims)
        throw new ToolError("invalid_arguments", "Say what to change, such as --role ROLE.");
      let account = await accounts.find(name);
      if (role !== undefined) account = await accounts.setRole(server, account, role);
      if (claims) account = await accounts.setClaims(account, claims);
      const known = claims ? `, and the claims ${account.claims}` : "";
      return { note: `${account.name} has the role ${account.role}${known}.${await refusedTokens(parts, account)}` };
    },
  },
  {
    usage: "account disable <name>",
    description: "Refuse an account's tokens and sign-ins, from its next call on. Its data stays.",
    async run({ args: [name = ""] }, { accounts, server }) {
      const account = await accounts.setDisabled(server, await accounts.find(name), true);
      return { note: `${account.name} is disabled.` };
    },
  },
  {
    usage: "account enable <name>",
    description: "Let a disabled account in again, with its tokens.",
    async run({ args: [name = ""] }, parts) {
      const account = await parts.accounts.setDisabled(parts.server, await parts.accounts.find(name), false);
      return { note: `${account.name} is enabled.${await refusedTokens(parts, account)}` };
    },
  },
  {
    usage: "account remove <name>",
    description: "Delete an account with its tokens and its own rows. Without --yes, only say what would go.",
    options: [{ flags: "--yes", description: "do it" }],
    async run({ args: [name = ""], flags }, parts) {
      const account = await parts.accounts.find(name);
      const fate = fateOf(await belongingsOf(parts, account));
      if (!flags.yes) {
        const advice = "Nothing has changed yet. To go ahead, add --yes. To keep the data, use `account disable`.";
        return { note: `Removing ${account.name} cannot be undone.\n${fate}\n${advice}`, failed: true };
      }
      await removeAccount(parts, account);
      return { note: `${account.name} is removed.\n${fate}` };
    },
  },
];

async function refusedTokens({ tokens }: CommandParts, { name }: Account): Promise<string> {
  const { length } = (await tokens.list(name)).filter((token) => suspensionOf(token) === "beyondRole");
  return length > 0 ? ` Tokens that allow more, and are refused: ${length}.` : "";
}

function fateOf({ rows, warning, leavesData }: Belongings): string {
  const counts = rows.map(({ record, count }) => `${record}: ${count}`).join(", ");
  return [
    "Its tokens are deleted. Shared rows and the audit log stay.",
    counts && `Its own rows are deleted for good (${counts}).`,
    warning,
    leavesData && "What else is stored under its name stays, so a new account of this name will need --inherit.",
  ]
    .filter(Boolean)
    .join("\n");
}
