import { UNVERIFIED } from "../../access/client-identity.js";
import type { Client } from "../../access/clients.js";
import { earlierVersion } from "../../access/earlier-version.js";
import { disablePipe, enabledDigest, enablePipe } from "../../access/pipe-token.js";
import type { Switch } from "../../access/switches.js";
import type { View } from "../../definition/console.js";
import { type Cell, VERBS } from "../../definition/policy.js";
import { pipeConfigurations } from "../client-configuration.js";
import type { Exchange } from "../exchange.js";
import { wordsOf } from "../language.js";
import type { OwnVisit, Page } from "../page.js";
import type { ConsoleParts } from "../parts.js";

export const ACCESS_PAGES: readonly Page[] = [
  {
    path: "/access",
    for: "owner",
    navigation: { label: "AI access", icon: "plug" },
    get: (visit, exchange) => accessView(visit, exchange),
    // The token is in this one response, and nowhere else.
    post: (visit, exchange) => {
      const { site, server } = exchange.parts;
      return accessView(visit, exchange, enablePipe(site.data, server.policy.tokens.prefix));
    },
  },
  {
    path: "/access/disable",
    for: "owner",
    async post(_, { parts }) {
      disablePipe(parts.site.data);
      return { redirect: "/access" };
    },
  },
  // Every page asks this one for the layout's list of waiting clients.
  { path: "/access/waiting", for: "owner", get: async ({ t }) => ({ view: "console/blank", title: t("AI access") }) },
  {
    path: "/access/clients/:id/approve",
    for: "owner",
    async post({ params: { id = "" }, form }, { parts }) {
      await (form.like ? parts.clients.approveLike(id, form.like) : parts.clients.approve(id, form.role || undefined));
      return { redirect: `/access#client-${encodeURIComponent(id)}` };
    },
  },
  {
    path: "/access/clients/:id/revoke",
    for: "owner",
    async post({ params: { id = "" } }, { parts }) {
      await parts.clients.revoke(id);
      return {};
    },
  },
  {
    path: "/access/clients/:id/cells",
    for: "owner",
    async post({ params: { id = "" }, form: { cell = "", granted } }, { parts }) {
      await parts.clients.setCells(id, [cell], granted !== undefined);
      return { redirect: "/access" };
    },
  },
];

export async function pendingClients(parts: ConsoleParts): Promise<object[]> {
  const clients = await parts.clients.list();
  return clients
    .filter(({ status }) => status === "pending")
    .map((client) => ({ ...described(client), earlier: earlierVersion(client, clients) }));
}

function described({ id, name, path, status, createdAt }: Client): object {
  return { id, name, path, status, createdAt, isUnverified: path === UNVERIFIED };
}

async function accessView({ t }: OwnVisit, exchange: Exchange, token?: string): Promise<View> {
  const { parts } = exchange;
  const switches = await parts.switches.states();
  const clients = (await parts.clients.list()).filter(({ status }) => status !== "pending");
  return {
    view: "console/access",
    title: t("AI access"),
    data: {
      isEnabled: enabledDigest(parts.site.data) !== undefined,
      token,
      configurations: pipeConfigurations(exchange, token ?? "YOUR_TOKEN"),
      switches,
      hasOffSwitch: switches.some(({ isOn }) => !isOn),
      verbs: VERBS.map(wordsOf),
      clients: clients.map((client) => ({ ...described(client), matrix: matrixOf(parts, client, switches, t) })),
    },
  };
}

function matrixOf(
  { server: { policy }, clients }: ConsoleParts,
  client: Client,
  switches: readonly Switch[],
  t: OwnVisit["t"],
) {
  if (client.status !== "approved") return undefined;
  const held = clients.cellsOf(client);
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
