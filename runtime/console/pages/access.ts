import {
  approveClient,
  approveClientLike,
  type Client,
  clientCells,
  listClients,
  revokeClient,
  setCells,
  UNVERIFIED,
} from "../../access/clients.js";
import { earlierVersion } from "../../access/earlier-version.js";
import { disablePipe, enabledDigest, enablePipe } from "../../access/pipe-token.js";
import { type Switch, switchStates } from "../../access/switches.js";
import type { View } from "../../definition/console.js";
import { type Cell, VERBS } from "../../definition/policy.js";
import type { Host } from "../../host/host.js";
import { pipeConfigurations } from "../client-configuration.js";
import type { Exchange } from "../exchange.js";
import { wordsOf } from "../language.js";
import type { OwnVisit, Page } from "../page.js";

export const ACCESS_PAGES: readonly Page[] = [
  {
    path: "/access",
    for: "owner",
    navigation: { label: "AI access", icon: "plug" },
    get: (visit, exchange) => accessView(visit, exchange),
    // The token is in this one response, and nowhere else.
    post: (visit, exchange) => {
      const { data, server } = exchange.host;
      return accessView(visit, exchange, enablePipe(data, server.policy.tokens.prefix));
    },
  },
  {
    path: "/access/disable",
    for: "owner",
    async post(_, { host }) {
      disablePipe(host.data);
      return { redirect: "/access" };
    },
  },
  // Every page asks this one for the layout's list of waiting clients.
  { path: "/access/waiting", for: "owner", get: async ({ t }) => ({ view: "console/blank", title: t("AI access") }) },
  {
    path: "/access/clients/:id/approve",
    for: "owner",
    async post({ params: { id = "" }, form }, { host }) {
      await (form.like ? approveClientLike(host, id, form.like) : approveClient(host, id, form.role || undefined));
      return { redirect: `/access#client-${encodeURIComponent(id)}` };
    },
  },
  {
    path: "/access/clients/:id/revoke",
    for: "owner",
    async post({ params: { id = "" } }, { host }) {
      await revokeClient(host, id);
      return {};
    },
  },
  {
    path: "/access/clients/:id/cells",
    for: "owner",
    async post({ params: { id = "" }, form: { cell = "", granted } }, { host }) {
      await setCells(host, id, [cell], granted !== undefined);
      return { redirect: "/access" };
    },
  },
];

export async function pendingClients(host: Host): Promise<object[]> {
  const clients = await listClients(host);
  return clients
    .filter(({ status }) => status === "pending")
    .map((client) => ({ ...described(client), earlier: earlierVersion(client, clients) }));
}

function described({ id, name, path, status, createdAt }: Client): object {
  return { id, name, path, status, createdAt, isUnverified: path === UNVERIFIED };
}

async function accessView({ t }: OwnVisit, exchange: Exchange, token?: string): Promise<View> {
  const { host } = exchange;
  const switches = await switchStates(host);
  const clients = (await listClients(host)).filter(({ status }) => status !== "pending");
  return {
    view: "console/access",
    title: t("AI access"),
    data: {
      isEnabled: enabledDigest(host.data) !== undefined,
      token,
      configurations: pipeConfigurations(exchange, token ?? "YOUR_TOKEN"),
      switches,
      hasOffSwitch: switches.some(({ isOn }) => !isOn),
      verbs: VERBS.map(wordsOf),
      clients: clients.map((client) => ({ ...described(client), matrix: matrixOf(host, client, switches, t) })),
    },
  };
}

function matrixOf({ server: { policy } }: Host, client: Client, switches: readonly Switch[], t: OwnVisit["t"]) {
  if (client.status !== "approved") return undefined;
  const held = clientCells(policy, client);
  return policy.resources.map((resource) => ({
    label: t(wordsOf(resource)),
    cells: VERBS.map((verb) => {
      const cell: Cell = `${verb}:${resource}`;
      return {
        cell,
        client: client.id,
        isHeld: held.has(cell),
        offSwitch: switches.find(({ isOn, guards }) => !isOn && guards.includes(cell))?.name,
      };
    }),
  }));
}
