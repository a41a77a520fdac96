import type { Interaction, Provider as OidcProvider } from "oidc-provider";
import type { Account } from "../../access/accounts.js";
import { OWN_SCOPE } from "../../access/oauth/grants.js";
import { rolesWithin } from "../../access/roles.js";
import { ToolError } from "../../base/tool-error.js";
import type { Visit } from "../../definition/console.js";
import { printable } from "../../text/printable.js";
import type { Exchange } from "../exchange.js";
import { wordsOf } from "../language.js";
import type { OwnPage } from "../page.js";
import { roleLabel } from "../records/labels.js";

type ProviderOf = (exchange: Exchange) => Promise<OidcProvider>;

interface Asked {
  readonly provider: OidcProvider;
  readonly interaction: Interaction;
  readonly clientId: string;
  /** As it calls itself. */
  readonly name: string;
  /** The site that has its document, which is all that anyone has vouched for. */
  readonly site?: string;
  readonly redirect: URL;
}

const LONGEST_NAME = 80;

/** Where a person who has signed in lets a client act for them, or does not. */
export function consentPage(providerOf: ProviderOf): OwnPage {
  return {
    path: "/consent/:uid",
    for: "everyone",
    async get({ as, params, t }, exchange) {
      const { interaction, name, site, redirect } = await readRequest(await providerOf(exchange), exchange, params.uid);
      const { server } = exchange.parts;
      allowFormTo(exchange, redirect);
      const roles = as ? [as.role, ...rolesWithin(server, as.role).filter((role) => role !== as.role)] : [];
      const data = {
        ...{ uid: interaction.uid, name, site, account: as?.name, product: wordsOf(server.catalogue.command) },
        destination: /^https?:$/.test(redirect.protocol) ? redirect.host : redirect.protocol,
        address: redirect.href,
        isLocal: redirect.protocol !== "https:",
        roles: roles.map((role) => ({ role, label: roleLabel(server, role, t) })),
        lifetimes: server.policy.tokens.lifetimesDays,
      };
      return { view: "console/consent", title: t("Allow this client?"), data };
    },
    async post({ as, params, form }, exchange) {
      const asked = await readRequest(await providerOf(exchange), exchange, params.uid);
      const { provider, interaction } = asked;
      if (form.answer === "switch") {
        await exchange.signOut();
        return { redirect: `/sign-in?${new URLSearchParams({ next: `/consent/${interaction.uid}` })}` };
      }
      // A second answer, as from the browser's history, must not make a second grant.
      if (!interaction.result) {
        const result =
          as && form.answer === "allow"
            ? { login: { accountId: as.name }, consent: { grantId: await grant(exchange, asked, as, form) } }
            : { error: "access_denied", error_description: "the user did not allow it" };
        await provider.interactionResult(exchange.request, exchange.response, result);
      }
      return { redirect: `/oauth/authorize/${interaction.uid}` };
    },
  };
}

/** A request is found by a cookie, so it is answered only in the browser that brought it. */
async function readRequest(provider: OidcProvider, { request, response }: Exchange, uid?: string): Promise<Asked> {
  const unlessGone = (error: { expose?: boolean }): undefined => {
    if (!error.expose) throw error;
  };
  const interaction = await provider.interactionDetails(request, response).catch(unlessGone);
  const clientId = String(interaction?.params.client_id);
  const client = interaction && interaction.uid === uid && (await provider.Client.find(clientId).catch(unlessGone));
  if (!client)
    throw new ToolError("not_found", "This request has been answered, or is too old. Start again from the client.");
  const redirect = new URL(String(interaction.params.redirect_uri));
  const site = URL.canParse(clientId) ? new URL(clientId).host : undefined;
  const name = [...printable(client.clientName ?? "").trim()].slice(0, LONGEST_NAME).join("");
  return {
    provider,
    interaction,
    clientId,
    name: name || (site ?? (redirect.host || redirect.protocol)).slice(0, LONGEST_NAME),
    site,
    redirect,
  };
}

async function grant({ parts }: Exchange, asked: Asked, account: Account, form: Visit["form"]): Promise<string> {
  const { provider, interaction, clientId, name } = asked;
  const request = { name, days: Number(form.days), role: form.role || undefined, isGrant: true };
  const [, { id, expiresAt }] = await parts.tokens.createFor(account, request);
  const granted = new provider.Grant({ accountId: account.name, clientId });
  Object.assign(granted, { jti: id, exp: Math.floor(Date.parse(expiresAt) / 1000) });
  granted.addOIDCScope(String(interaction.params.scope));
  for (const resource of [interaction.params.resource].flat()) granted.addResourceScope(String(resource), OWN_SCOPE);
  return granted.save();
}

/** Without the console's script, a browser holds each redirect after a form to the page's `form-action`. */
function allowFormTo({ response }: Exchange, { protocol, origin }: URL): void {
  const source = /^https?:\/\/[\w.-]+(:\d+)?$/.test(origin) ? origin : protocol;
  const policy = String(response.get("Content-Security-Policy"));
  response.set("Content-Security-Policy", policy.replace("form-action 'self'", `$& ${source}`));
}
