import fc from "fast-check";
import { Refusal } from "../../command-line/program.js";
import { fieldsOf } from "../../schema/schema.js";
import { validValues } from "../inputs/valid-values.js";
import type { Tested } from "../tested.js";
import type { Canaries } from "./canaries.js";

export interface Fakes {
  readonly env: Readonly<Record<string, string>>;
  readonly fetch: typeof fetch;
  /** The values in `env` that are secret. */
  readonly secrets: readonly string[];
}

export const noFetch: typeof fetch = async () => {
  throw new Error("The suite lets no handler reach a service. Mark the tool `external`, and use `context.fetch`.");
};

/** Made-up config and the extension's fake, so that no real key is read and no real service is fuzzed. */
export function fakeServices({ config, tools, services, server: { extension } }: Tested, canaries: Canaries): Fakes {
  const external = tools.filter((tool) => tool.external && !tool.request).map(({ name }) => name);
  if (external.length > 0 && !extension?.testing?.fetch) {
    throw new Refusal(
      `The suite will not run ${external.join(", ")}: an external tool must never be fuzzed against a real service. ` +
        "Give the server's extension a fake one, as `testing.fetch`.",
    );
  }
  const addresses = Object.values(services).flatMap(({ url, auth }) => [url, auth?.clientCredentials?.tokenUrl]);
  const made = fieldsOf(config).map(([name, field]) => {
    if (addresses.includes(`$config.${name}`) && !field.enum && !field.pattern)
      return [field.env ?? "", `https://service.invalid/${name}`];
    const usual = validValues(field);
    const plain = (): unknown =>
      field.default ??
      field.examples?.[0] ??
      fc.sample(usual, { seed: 0, numRuns: 50 }).find((value) => /^\w[!-~]{0,80}$/.test(String(value)));
    const isMinted = field.secret || (field.type === "string" && !field.default && !field.examples);
    const value = isMinted ? canaries.mint(field, usual) : plain();
    return [field.env ?? "", typeof value === "string" ? value : JSON.stringify(value)];
  });
  const env: Record<string, string> = { ...Object.fromEntries(made), ...extension?.testing?.env };
  const secrets = fieldsOf(config).flatMap(([, field]) => (field.secret ? (env[field.env ?? ""] ?? []) : []));
  return { env, fetch: extension?.testing?.fetch ?? noFetch, secrets: secrets.filter((secret) => secret.length >= 8) };
}
