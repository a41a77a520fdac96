import { approveClient, type Client, clientCells, listClients, revokeClient, setCells } from "../access/clients.js";
import { disablePipe, enablePipe } from "../access/pipe-token.js";
import type { Outcome } from "../definition/extension.js";
import type { Host } from "../host/host.js";
import { holdRevocation } from "../vault/waiting.js";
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
    async run(_, host) {
      disablePipe(host.data);
      return { note: "Access over stdio is off." };
    },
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
    options: [{ flags: "--role <role>", description: "the role (default: the spec's defaultRole)" }],
    run: async ({ args: [id = ""], options }, host) => standing(host, await approveClient(host, id, options.role)),
  },
  {
    usage: "clients revoke <id>",
    description: "Refuse a client, from its next call on.",
    isForAnyone: true,
    async run({ args: [id = ""] }, host) {
      if (host.vault.isOpen()) return standing(host, await revokeClient(host, id));
      holdRevocation(host, id);
      return {
        note: "The vault is locked. If it has this client, it is revoked before the vault next answers a call.",
      };
    },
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

function standing(host: Host, client: Client): Outcome {
  const cells = [...clientCells(host.server.policy, client)].join(" ");
  return { note: `${client.name} is ${client.status}, and holds ${cells || "no cell"}.` };
}
