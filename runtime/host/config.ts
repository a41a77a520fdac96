import { ToolError } from "../base/tool-error.js";
import type { ServerDefinition } from "../definition/server.js";
import { repairInput } from "../guards/repair-input.js";
import { type Scrub, scrubber } from "../guards/scrubber.js";
import { fieldsOf, own, type Schema, type Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { webAddress } from "../services/credential.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The spec's `server.config`, as one environment fills it. */
export interface Config {
  readonly values: Readonly<Values>;
  /** Unset when there is no secret to look for. */
  readonly scrub?: Scrub;
}

/** Takes whatever is there, since only a server that answers calls needs all of it. */
export function readConfig({ config = {} }: ServerDefinition, env: Environment): Config {
  const fields = fieldsOf(config);
  const values = repairInput(config, Object.fromEntries(fields.map(([name, field]) => [name, textOf(field, env)])));
  const secrets = fields
    .flatMap(([name, { secret }]) => (secret ? own(values, name) : []))
    .filter((value): value is string => typeof value === "string" && value !== "");
  return { values: Object.freeze(values), scrub: secrets.length > 0 ? scrubber(secrets) : undefined };
}

/** Names each variable that is missing or wrong, and repeats no value. */
export function checkConfig(server: ServerDefinition, env: Environment): void {
  const { values } = readConfig(server, env);
  const mistakes = fieldsOf(server.config ?? {}).flatMap(([name, field]) => {
    const value = own(values, name);
    if (value !== undefined) return findMistakes(field, value, "in", field.env);
    return server.config?.required?.includes(name) ? `${field.env}: is not set` : [];
  });
  if (mistakes.length === 0) {
    for (const [name, { url }] of Object.entries(server.services ?? {}))
      webAddress(url, values, `The url of the service ${name}`);
    return;
  }
  const fix = `Set ${mistakes.length === 1 ? "it" : "them"} in the environment, and start again.`;
  throw new ToolError("invalid_arguments", `${server.catalogue.name} cannot start. ${mistakes.join("; ")}. ${fix}`);
}

/** A file of variables or a mounted secret often leaves a line's end behind, and an empty variable means none. */
function textOf({ env: variable = "" }: Schema, env: Environment): string | undefined {
  return own(env, variable)?.trim() || undefined;
}
