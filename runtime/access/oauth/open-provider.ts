import { ToolError } from "../../base/tool-error.js";
import type { ServerDefinition } from "../../definition/server.js";
import { settingOf } from "../../definition/source.js";
import { ISSUER_FORM, isIssuer } from "../../policy/issuer.js";
import type { Values } from "../../schema/schema.js";
import type { Provider } from "./provider.js";
import type { KeyParts } from "./provider-keys.js";

type Parts = Pick<KeyParts, "fetch" | "log" | "now">;

/** The spec's provider, if it has one. Only then is jose loaded. Nothing is fetched before the first token comes. */
export async function openProvider(
  { policy: { oauth }, catalogue }: ServerDefinition,
  config: Readonly<Values>,
  parts: Parts,
): Promise<Provider | undefined> {
  if (!oauth) return undefined;
  const refuse = (why: string) => new ToolError("invalid_arguments", `${catalogue.name} cannot start. ${why}.`);
  const issuer = settingOf(oauth.issuer, config);
  if (issuer === undefined || !isIssuer(issuer)) throw refuse(`server.http.oauth.issuer must be ${ISSUER_FORM}`);
  const audience = oauth.audience && settingOf(oauth.audience, config);
  const { Provider } = await import("./provider.js");
  return new Provider({ ...parts, issuer, audience });
}
