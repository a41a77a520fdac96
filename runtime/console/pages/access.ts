import { UNVERIFIED } from "../../access/client-identity.js";
import type { Client } from "../../access/clients.js";
import { earlierVersion } from "../../access/earlier-version.js";
import { disablePipe, enabledDigest, enablePipe } from "../../access/pipe-token.js";
import type { Switch } from "../../access/switches.js";
import { digestOf } from "../../base/secret-token.js";
import { ToolError } from "../../base/tool-error.js";
import type { View } from "../../definition/console.js";
import { type Cell, VERBS } from "../../definition/policy.js";
import { auditChange } from "../audit-change.js";
import { sentClaims, shownClaims } from "../claims-form.js";
import { pipeConfigurations } from "../client-configuration.js";
import type { Exchange } from "../exchange.js";
import { wordsOf } from "../language.js";
import type { OwnPage, OwnVisit } from "../page.js";
import type { ConsoleParts } from "../parts.js";
import { cellLabel, resourceLabel, switchLabel } from "../records/labels.js";
import { shownSwitches } from "./switches.js";

const PLACEHOLDER = "PASTE_THE_TOKEN_HERE";

export const ACCESS_PAGES: readonly OwnPage[] = [
  {
    path: "/access",
    for: "owner",
    navigation: { label: "AI access", icon: "plug" },
    get: (visit, exchange) => accessView(visit, exchange),
    // The token is in this one response, and nowhere else.
    async post(visit, exchange) {
      const { parts } = exchange;
      if (endsUnseenToken(visit, parts)) {
        return {
          question: visit.t(
            "Access is on, with a token that was made after you opened this page. A new one ends it, for every client that has it. Make a new one?",
          ),
        };
      }
      const token = enablePipe(parts.site.data, parts.server.policy.tokens.prefix);
      await auditChange(parts, "access.enable");
      return accessView(visit, exchange, token);
    },
  },
  {
    path: "/access/disable",
    for: "owner",
    async post(visit, { parts }) {
      if (endsUnseenToken(visit, parts)) {
        return {
          question: visit.t(
            "The token was replaced after you opened this page. Disabling ends the new one too. Disable access?",
          ),
        };
      }
      disablePipe(parts.site.data);
      await auditChange(parts, "access.disable");
      return { redirect: "/access" };
    },
  },
  // Every page asks this one for the layout's list of waiting clients.
  { path: "/access/waiting", for: "owner", get: async ({ t }) => ({ view: "console/blank", title: t("AI access") }) },
  {
    path: "/access/clients/:id/approve",
    for: "owner",
    async post({ params: { id = "" }, form, t }, { parts }) {
      const shown = (await parts.clients.list()).find((client) => client.id === id);
      if (shown && form.cells !== undefined && form.cells !== cellsText(parts, shown)) {
        throw new ToolError(
          "conflict",
          t("This client's permissions have changed since you opened this page. Reload it to see them."),
        );
      }
      const client = await (form.like
        ? parts.clients.approveLike(id, form.like)
        : parts.clients.approve(id, form.role || undefined));
      await auditChange(parts, "client.approve", named(client));
      return { redirect: `/access#client-${encodeURIComponent(id)}` };
    },
  },
  {
    path: "/access/clients/:id/revoke",
    for: "owner",
    async post({ params: { id = "" } }, { parts }) {
      await auditChange(parts, "client.revoke", named(await parts.clients.revoke(id)));
      return {};
    },
  },
  {
    path: "/access/clients/:id/claims",
    for: "owner",
    async post({ params: { id = "" }, form, t }, { parts }) {
      const client = await parts.clients.setClaims(id, sentClaims(parts.server.policy, form));
      await auditChange(parts, "client.claims", `${named(client)}: ${client.claims}`);
      return { notice: t("The claims are saved.") };
    },
  },
  {
    path: "/access/clients/:id/cells",
    for: "owner",
    async post({ params: { id = "" }, form: { cell = "", granted } }, { parts }) {
      const client = await parts.clients.setCells(id, [cell], granted !== undefined);
      await auditChange(parts, granted === undefined ? "client.deny" : "client.grant", `${cell}, ${named(client)}`);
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

/** Tells one token from the next, and nothing about either. There is none while access is off. */
function tokenMark({ site }: ConsoleParts): string | undefined {
  const digest = enabledDigest(site.data);
  return digest && digestOf(`mark:${digest}`);
}

/** A page warns of ending the token that it knows of. Only the server can tell that there is another by now. */
function endsUnseenToken({ form }: OwnVisit, parts: ConsoleParts): boolean {
  const mark = tokenMark(parts);
  return mark !== undefined && form.seen !== mark && !form._confirmed;
}

/** The id comes first, since a client chooses its own name and an entry keeps little text. */
const named = ({ id, name }: Client): string => `${id} ${name}`;

const cellsText = ({ clients }: ConsoleParts, client: Client): string => [...clients.cellsOnApproval(client)].join(" ");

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
      mark: tokenMark(parts),
      token,
      configurations: token && pipeConfigurations(exchange, token),
      another: {
        configurations: pipeConfigurations(exchange, PLACEHOLDER),
        placeholder: PLACEHOLDER,
        variable: parts.server.catalogue.pipe?.tokenEnv,
      },
      switches: shownSwitches(parts, switches, t),
      hasOffSwitch: switches.some(({ isOn }) => !isOn),
      verbs: VERBS.map(wordsOf),
      clients: clients.map((client) => ({
        claims: shownClaims(parts.server.policy, client, t),
        ...described(client),
        isApproved: client.status === "approved",
        cells: cellsText(parts, client),
        matrix: matrixOf(parts, client, switches, t),
      })),
    },
  };
}

function matrixOf({ server, clients }: ConsoleParts, client: Client, switches: readonly Switch[], t: OwnVisit["t"]) {
  const held = clients.cellsOnApproval(client);
  return server.policy.resources.map((resource) => ({
    label: resourceLabel(server, resource, t),
    cells: VERBS.map((verb) => {
      const cell: Cell = `${verb}:${resource}`;
      const off = switches.find(({ isOn, guards }) => !isOn && guards.includes(cell));
      return {
        cell,
        label: cellLabel(server, cell, t),
        client: client.id,
        isHeld: held.has(cell),
        offSwitch: off && switchLabel(server, off.name, t),
      };
    }),
  }));
}
