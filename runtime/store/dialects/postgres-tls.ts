import { ToolError } from "../../base/tool-error.js";
import { badTls, modeOf, readTlsOptions, type TlsMeaning, type TlsSpelling } from "./tls-options.js";

const MEANINGS = new Map<string, TlsMeaning>([
  ["ssl", "mode"],
  ["sslmode", "mode"],
  ["sslrootcert", "ca"],
  ["sslcert", "cert"],
  ["sslkey", "key"],
  ["channel_binding", "own"],
]);

const POSTGRES_TLS: TlsSpelling = {
  meaningOf: (name, value) =>
    name === "sslnegotiation" && /^(postgres|direct)$/.test(value) ? "own" : MEANINGS.get(name),
  example: "?sslmode=verify-full, and for a private CA add &sslrootcert=FILE",
};

/**
 * The URL with a last `sslmode` that pg cannot take for anything else. The rest stays as it was written, since pg has
 * its own rules for escapes, and reads the files anew for each connection.
 */
export function withSettledTls(text: string): string {
  const url = new URL(text);
  const options = url.searchParams;
  const { mode: written, files } = readTlsOptions(url, POSTGRES_TLS);
  if (options.get("uselibpqcompat") === "true" && options.has("sslmode")) {
    if (options.get("sslmode") === "verify-ca" && !files.ca) throw badTls("needs sslrootcert", POSTGRES_TLS);
    if (written !== "off") return text;
  }
  const needsTls = options.get("channel_binding") === "require" || options.get("sslnegotiation") === "direct";
  const mode = written ?? modeOfEnvironment() ?? (needsTls ? "verified" : undefined);
  if (needsTls && mode === "off") throw badTls("has TLS options that contradict each other", POSTGRES_TLS);
  if (mode === undefined || mode === "unverified") return text;
  const separator = text.includes("?") ? "&" : "?";
  return `${text.replace(/#.*/s, "")}${separator}sslmode=${mode === "off" ? "disable" : "verify-full"}`;
}

function modeOfEnvironment() {
  const { PGSSLMODE } = process.env;
  // With `allow`, pg connects in plain text, as libpq first tries to.
  if (!PGSSLMODE || PGSSLMODE === "allow") return undefined;
  const mode = modeOf(PGSSLMODE);
  if (mode) return mode;
  throw new ToolError("invalid_arguments", "PGSSLMODE has an unknown value. For verified TLS, set it to verify-full.");
}
