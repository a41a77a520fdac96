import { readFileSync } from "node:fs";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { distance } from "fastest-levenshtein";
import { ToolError } from "../../base/tool-error.js";

/** Every way to ask for TLS gets it verified. Only a URL that says so by name gets less. */
export type TlsMode = "off" | "unverified" | "verified";

/** What an option's value is: a mode, the path of a file, or something that only its own database understands. */
export type TlsMeaning = "mode" | "ca" | "cert" | "key" | "own";

/** How the URLs of one kind of database speak of TLS. */
export interface TlsSpelling {
  meaningOf(name: string, value: string): TlsMeaning | undefined;
  /** The options to write for verified TLS. */
  readonly example: string;
}

export interface TlsOptions {
  /** Nothing, if the URL is silent. */
  readonly mode: TlsMode | undefined;
  readonly files: Partial<Record<"ca" | "cert" | "key", string>>;
}

const MODES: readonly (readonly [TlsMode, RegExp])[] = [
  ["off", /^(disabled?|false|0|null)$/i],
  ["unverified", /^no-verify$/],
  ["verified", /^(true|1|allow|prefer(red)?|required?|verify[-_](ca|full|identity))$/i],
];

const TLS_NAME = /ssl|tls|cert|verif|encrypt|unauthori|^(require)?secure|^ca(file|path)?$/;
const TLS_VALUE = /^(required?|verify[-_]\w+)$|[?;&](ssl|tls)/i;
const LONG_NAMES = ["sslmode", "sslrootcert", "sslcert", "sslkey", "sslca"];

/** The name without its case and punctuation. */
export const bareName = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

export const modeOf = (value: string): TlsMode | undefined => MODES.find(([, words]) => words.test(value))?.[0];

/** Both drivers pass over an option that they do not know, and would then connect in plain text. */
export function readTlsOptions(url: URL, spelling: TlsSpelling): TlsOptions {
  if (/ssl|tls/i.test(url.hash)) throw badTls("has TLS options after a #, where they do not count", spelling);
  const modes = new Set<TlsMode>();
  const files: TlsOptions["files"] = {};
  for (const [name, value] of url.searchParams) {
    const meaning = spelling.meaningOf(name, value);
    if (meaning === "mode") {
      const mode = modeOf(value);
      if (!mode) throw badTls(`has an unknown value for ${name}`, spelling);
      modes.add(mode);
    } else if (meaning === undefined) {
      // With an unescaped ? in a password, the name could be a part of it, which then runs up to the @.
      const shown = /^[\w.;-]{1,40}$/.test(name) && !url.search.includes("@") ? `, ${name}` : "";
      if (seemsTls(name, value)) throw badTls(`has a TLS option that is not understood${shown}`, spelling);
    } else if (meaning !== "own") {
      files[meaning] = readPem(name, value, meaning);
    }
  }
  if (modes.size > 1) throw badTls("has TLS options that contradict each other", spelling);
  assertUsable(files, spelling);
  const [mode = Object.keys(files).length > 0 ? "verified" : undefined] = modes;
  return { mode, files };
}

export function assertUsable(options: SecureContextOptions, spelling: TlsSpelling): void {
  try {
    createSecureContext(options);
  } catch {
    throw badTls(
      "has a certificate, key or TLS setting that cannot be used. A key must match its certificate",
      spelling,
    );
  }
}

/** It repeats no value, since the URL may hold a password or a key. */
export function badTls(fault: string, { example }: TlsSpelling): ToolError {
  return new ToolError("invalid_arguments", `The database's URL ${fault}. For verified TLS, write ${example}`);
}

function seemsTls(name: string, value: string): boolean {
  const bare = bareName(name);
  const isNear = distance(bare, "ssl") <= 1 || bare === "sls" || LONG_NAMES.some((known) => distance(bare, known) <= 2);
  return isNear || TLS_NAME.test(bare) || (bare !== "password" && TLS_VALUE.test(value));
}

function readPem(name: string, path: string, holds: "ca" | "cert" | "key"): string {
  const shown = /-----|\n/.test(path) ? "" : ` (${path})`;
  const refusal = (fault: string) =>
    new ToolError("invalid_arguments", `The file in ${name}${shown} ${fault}. Give the path of a PEM file.`);
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw refusal(`cannot be read: ${(error as NodeJS.ErrnoException).code}`);
  }
  // Node would take an empty CA as leave to trust all the public ones.
  const word = holds === "key" ? "key" : "certificate";
  if (!text.includes(`${word.toUpperCase()}-----`)) throw refusal(`holds no ${word}`);
  return text;
}
