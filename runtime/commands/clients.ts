import { storedClaims } from "../access/claims.js";
import type { Client, Clients } from "../access/clients.js";
import { holdRevocation } from "../access/held-revocations.js";
import { disablePipe, enablePipe } from "../access/pipe-token.js";
import { ToolError } from "../base/tool-error.js";
import type { CommandResult } from "../definition/extension.js";
import type { Site } from "../definition/site.js";
import { CLAIM_OPTION, claimOptions, UNSET_OPTION } from "./claim-options.js";
import type { ServerCommand } from "./server-command.js";

export const CLIENT_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "enable",
    description: "Turn access over stdio on, and print a new token. Any earlier token stops working.",
    run: async (_, { site, server }) => ({ text: enablePipe(site.data, server.policy.tokens.prefix) }),
  },
  {
    usage: "disable",
    description: "Turn access over stdio off, from the next call on.",
    isForAnyone: true,
    run: async (_, { site }) => disable(site),
    withoutStore: (_, site) => disable(site),
  },
  {
    usage: "clients",
    description: "List the programs that have called, or approve, revoke, grant and deny.",
    lists: true,
    async run(_, { clients, server }) {
      return {
        rows: (await clients.list()).map((client) => {
          const { id, name, path, status } = client;
          const claims = server.policy.claims && { claims: storedClaims(client) ?? {} };
          return { id, name, path, status, grants: [...clients.cellsOf(client)], ...claims };
        }),
      };
    },
  },
  {
    usage: "clients approve <id>",
    description: "Let a client in, with the cells of a role.",
    options: [
      { flags: "--role <role>", description: "the role (default: the cells it last had, or the spec's defaultRole)" },
      { flags: "--like <id>", description: "give it the cells that this approved client has" },
      CLAIM_OPTION,
      UNSET_OPTION,
    ],
    async run({ args: [id = ""], options }, { clients, server }) {
      const [{ role, like }, claims] = [options, claimOptions(server.policy, options)];
      if (like === undefined) return standing(clients, await clients.approve(id, role, claims));
      if (role !== undefined) throw new ToolError("invalid_arguments", "Give --role or --like, and not both.");
      if (claims)
        throw new ToolError("invalid_arguments", "--like carries the claims over too. Change them afterwards.");
      return standing(clients, await clients.approveLike(id, like));
    },
  },
  {
    usage: "clients revoke <id>",
    description: "Refuse a client, from its next call on.",
    isForAnyone: true,
    run: async ({ args: [id = ""] }, { clients, vault, site }) =>
      vault.isOpen() ? standing(clients, await clients.revoke(id)) : hold(site, id, "The vault is locked"),
    withoutStore: ({ args: [id = ""] }, site) => hold(site, id, "The store cannot be opened now"),
  },
  {
    usage: "clients grant <id> <cell...>",
    description: "Set cells of a client's matrix, each as verb:resource.",
    run: async ({ args: [id = "", ...cells] }, { clients }) =>
      standing(clients, await clients.setCells(id, cells, true)),
  },
  {
    usage: "clients deny <id> <cell...>",
    description: "Clear cells of a client's matrix.",
    run: async ({ args: [id = "", ...cells] }, { clients }) =>
      standing(clients, await clients.setCells(id, cells, false)),
  },
];

function disable({ data }: Site): CommandResult {
  disablePipe(data);
  return { note: "Access over stdio is off." };
}

function hold(site: Site, id: string, why: string): CommandResult {
  holdRevocation(site, "client", id);
  return { note: `${why}. If it has this client, it is revoked before the next call is answered.` };
}

function standing(clients: Clients, client: Client): CommandResult {
  const cells = [...clients.cellsOnApproval(client)].join(" ") || "no cell";
  if (client.status === "approved") return { note: `${client.name} is approved, and holds ${cells}.` };
  return { note: `${client.name} is ${client.status}, and holds no cell. Approved again, it would hold ${cells}.` };
}
