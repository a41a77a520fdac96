import { connect, isIP } from "node:net";
import type { SecureContextOptions } from "node:tls";
import mysql2, { type ConnectionOptions, type SslOptions } from "mysql2";
import {
  assertUsable,
  badTls,
  bareName,
  modeOf,
  readTlsOptions,
  type TlsMeaning,
  type TlsSpelling,
} from "./tls-options.js";

const MEANINGS = new Map<string, TlsMeaning>([
  ["ssl", "mode"],
  ["usessl", "mode"],
  ["sslmode", "mode"],
  ["sslca", "ca"],
  ["sslrootcert", "ca"],
  ["sslcert", "cert"],
  ["sslkey", "key"],
]);

/** mysql2's own `ssl` is JSON, or the name of a set of CAs that it ships. */
const isOwn = (name: string, value: string): boolean => name === "ssl" && !modeOf(value);

const MYSQL_TLS: TlsSpelling = {
  meaningOf: (name, value) => (isOwn(name, value) ? "own" : MEANINGS.get(bareName(name))),
  example: "?ssl-mode=VERIFY_IDENTITY, and for a private CA add &ssl-ca=FILE",
};

const CHECKS = /^(rejectUnauthorized|verifyIdentity)$/;
const SETTINGS = /^(ca|cert|ciphers|crl|ecdhCurve|key|maxVersion|minVersion|passphrase|pfx|secureOptions|sigalgs)$/;

/** mysql2's options for this URL. Left to itself, it checks a certificate's chain and not whose it is. */
export function optionsWithTls(text: string): ConnectionOptions {
  const url = new URL(text);
  const { mode, files } = readTlsOptions(url, MYSQL_TLS);
  const own = [...url.searchParams].filter((option) => isOwn(...option)).map(([, value]) => settingsIn(value));
  if (own.length > (mode === "off" ? 0 : 1)) throw badTls("has TLS options that contradict each other", MYSQL_TLS);
  for (const name of [...url.searchParams.keys()]) if (MEANINGS.has(bareName(name))) url.searchParams.delete(name);
  if (mode === "off" || (mode === undefined && own.length === 0)) return { uri: url.href };

  const ssl = { rejectUnauthorized: mode !== "unverified", verifyIdentity: true, ...own[0], ...files };
  assertUsable(ssl as SecureContextOptions, MYSQL_TLS);
  const host = decodeURIComponent(url.hostname).replace(/^\[(.*)\]$/, "$1");
  if (!isIP(host) || url.searchParams.has("socketPath")) return { uri: url.href, ssl };
  // mysql2 tells TLS no host for an address. Node then goes by the socket's `_host`, and without one by "localhost".
  const stream = () =>
    Object.assign(connect({ host, port: Number(url.port) || 3306, noDelay: true, keepAlive: true }), { _host: host });
  return { uri: url.href, ssl, stream };
}

function settingsIn(value: string): SslOptions {
  const refusal = badTls("has a value for ssl that is not understood", MYSQL_TLS);
  let settings: SslOptions;
  try {
    settings = value.trimStart().startsWith("{") ? JSON.parse(value) : profileNamed(value);
  } catch {
    throw refusal;
  }
  const isKnown = ([name, setting]: [string, unknown]) =>
    CHECKS.test(name) ? typeof setting === "boolean" : SETTINGS.test(name);
  if (!Object.entries(settings).every(isKnown)) throw refusal;
  return settings;
}

function profileNamed(name: string): SslOptions {
  const untyped = mysql2 as unknown as { ConnectionConfig: { getSSLProfile(name: string): SslOptions } };
  return untyped.ConnectionConfig.getSSLProfile(name);
}
