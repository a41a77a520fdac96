import {
  approveClient,
  approveClientLike,
  type Client,
  clientCells,
  listClients,
  revokeClient,
  setCells,
} from "../access/clients.js";
import { holdRevocation } from "../access/held-revocations.js";
import { disablePipe, enablePipe } from "../access/pipe-token.js";
import type { Outcome } from "../definition/extension.js";
import type { Host, Site } from "../host/host.js";
import { ToolError } from "../tool-error.js";
import type { ServerCommand } from "./server-command.js";

export const CLIENT_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "enable",
    description: "Turn access over stdio on, and print a new token. Any earlier token stops working.",
    run: async (_, host) => ({ text: enablePipe(host.data, host.server.policy.tokens.prefix) }),
  },
  {
    usage: "disable",
    description: "Turn access over stdio off, from the next call on.",
    isForAnyone: true,
    run: async (_, host) => disable(host),
    withoutStore: (_, site) => disable(site),
  },
  {
    usage: "clients",
    description: "List the programs that have called, or approve, revoke, grant and deny.",
    lists: true,
    async run(_, host) {
      const clients = await listClients(host);
      return {
        rows: clients.map((client) => {
          const { id, name, path, status } = client;
          return { id, name, path, status, grants: [...clientCells(host.server.policy, client)] };
        }),
      };
    },
  },
  {
    usage: "clients approve <id>",
    description: "Let a client in, with the cells of a role.",
    options: [
      { flags: "--role <role>", description: "the role (default: the spec's defaultRole)" },
      { flags: "--like <id>", description: "give it the cells that this approved client has" },
    ],
    async run({ args: [id = ""], options: { role, like } }, host) {
      if (like === undefined) return standing(host, await approveClient(host, id, role));
      if (role !== undefined) throw new ToolError("invalid_arguments", "Give --role or --like, and not both.");
      return standing(host, await approveClientLike(host, id, like));
    },
  },
  {
    usage: "clients revoke <id>",
    description: "Refuse a client, from its next call on.",
    isForAnyone: true,
    run: async ({ args: [id = ""] }, host) =>
      host.vault.isOpen() ? standing(host, await revokeClient(host, id)) : hold(host, id, "The vault is locked"),
    withoutStore: ({ args: [id = ""] }, site) => hold(site, id, "The store cannot be opened now"),
  },
  {
    usage: "clients grant <id> <cell...>",
    description: "Set cells of a client's matrix, each as verb:resource.",
    run: async ({ args: [id = "", ...cells] }, host) => standing(host, await setCells(host, id, cells, true)),
  },
  {
    usage: "clients deny <id> <cell...>",
    description: "Clear cells of a client's matrix.",
    run: async ({ args: [id = "", ...cells] }, host) => standing(host, await setCells(host, id, cells, false)),
  },
];

function disable({ data }: Site): Outcome {
  disablePipe(data);
  return { note: "Access over stdio is off." };
}

function hold(site: Site, id: string, why: string): Outcome {
  holdRevocation(site, "client", id);
  return { note: `${why}. If it has this client, it is revoked before the next call is answered.` };
}

function standing(host: Host, client: Client): Outcome {
  const cells = [...clientCells(host.server.policy, client)].join(" ");
  return { note: `${client.name} is ${client.status}, and holds ${cells || "no cell"}.` };
}
