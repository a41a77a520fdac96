import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import { sql } from "kysely";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { ToolError } from "../../runtime/base/tool-error.js";
import { openRemote } from "../../runtime/store/dialects/remote.js";
import { explained } from "../../runtime/store/store.js";
import { TestServer } from "../harness/server.js";
import { query, type Setup } from "./servers.js";

const UNTRUSTED = /certificate is not signed by a trusted CA/;
const WRONG_HOST = /certificate is not for the host/;

const caOf = (setup: Setup) => [...new URL(inject("databases")[setup]).searchParams.values()][1] as string;

/** In `options`, CA is the file of the server's CA, PEM its text, and OTHER the file of a CA that signed nothing here. */
function urlOf(setup: Setup, options: string, parts: Partial<URL> = {}) {
  const url = Object.assign(new URL(inject("databases")[setup]), { search: "" }, parts);
  const words: Record<string, string> = {
    CA: caOf(setup),
    PEM: encodeURIComponent(JSON.stringify(readFileSync(caOf(setup), "utf8"))),
    OTHER: caOf(setup === "mysql+tls" ? "postgres+tls" : "mysql+tls"),
    FOLDER: dirname(caOf(setup)),
  };
  return `${url}?${options.replace(/\b(CA|PEM|OTHER|FOLDER)\b/g, (word) => words[word] as string)}`;
}

/** "encrypted" or "plain" as the database sees the connection, or the refusal that a user would read. */
async function outcomeOf(url: string): Promise<string> {
  const ask = url.startsWith("mysql")
    ? sql<{ Value: string }>`show session status like 'Ssl_version'`
    : sql<{ Value: string }>`select version as "Value" from pg_stat_ssl where pid = pg_backend_pid()`;
  try {
    const { store } = await openRemote(url);
    const { rows } = await ask
      .execute(store.reader)
      .catch((error) => Promise.reject(explained(store, error)))
      .finally(store.close);
    return rows[0]?.Value ? "encrypted" : "plain";
  } catch (error) {
    if (error instanceof ToolError) return error.message;
    throw error;
  }
}

async function listen(host: string, serve: (socket: Socket) => void) {
  const server = createServer((socket) => serve(socket.on("error", () => {}))).listen(0, host);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { hostname: host, port: `${(server.address() as AddressInfo).port}` };
}

const VERIFIED = {
  "postgres+tls": [
    ...["verify-full", "verify-ca", "require", "prefer"].map((mode) => `sslmode=${mode}&sslrootcert=CA`),
    "ssl=true&sslrootcert=CA",
    "sslrootcert=CA",
    "sslmode=require&sslrootcert=CA&channel_binding=require&application_name=tls&schema=public",
  ],
  "mysql+tls": [
    ...["VERIFY_IDENTITY", "VERIFY_CA", "REQUIRED", "preferred"].map((mode) => `ssl-mode=${mode}&ssl-ca=CA`),
    ...["ssl=true&ssl-ca=CA", "ssl={}&ssl-ca=CA", "sslMode=REQUIRED&ssl_ca=CA", "ssl-ca=CA", 'ssl={"ca":PEM}'],
  ],
};

describe.each(["postgres+tls", "mysql+tls"] as const)("%s", (setup) => {
  test.each(VERIFIED[setup])("?%s checks the host's name or address", async (options) => {
    const port = Number(new URL(urlOf(setup, "")).port);
    const elsewhere = await listen("127.0.0.2", (socket) => {
      socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    const outcomeAt = (parts: Partial<URL>) => outcomeOf(urlOf(setup, options, parts));
    expect(await outcomeAt({ hostname: "127.0.0.1" })).toBe("encrypted");
    expect(await outcomeAt({ hostname: "localhost" })).toBe("encrypted");
    // To TLS this is a name, and the resolver reads it as 127.0.0.1.
    expect(await outcomeAt({ hostname: "127.1" })).toMatch(WRONG_HOST);
    expect(await outcomeAt(elsewhere)).toMatch(WRONG_HOST);
  });
});

test.each<[Setup, string, RegExp]>([
  ["postgres+tls", "", /^plain$/],
  ["postgres+tls", "sslmode=disable", /^plain$/],
  ["postgres+tls", "ssl=0", /^plain$/],
  ["postgres+tls", "ssl=false", /^plain$/],
  ["postgres+tls", "sslmode=no-verify", /^encrypted$/],
  ["postgres+tls", "ssl=no-verify", /^encrypted$/],
  ["postgres+tls", "uselibpqcompat=true&sslmode=require", /^encrypted$/],
  ["postgres+tls", "sslmode=require", UNTRUSTED],
  ["postgres+tls", "sslmode=verify-ca", UNTRUSTED],
  ["postgres+tls", "ssl=true", UNTRUSTED],
  ["postgres+tls", "ssl=require", UNTRUSTED],
  ["postgres+tls", "channel_binding=require", UNTRUSTED],
  ["postgres+tls", "sslmode=verify-full&sslrootcert=OTHER", UNTRUSTED],
  ["postgres+tls", "sslrootcert=/no/such.pem", /sslrootcert.*\/no\/such.pem.*cannot be read/],
  ["postgres+tls", "sslrootcert=/dev/null", /sslrootcert.*holds no certificate/],
  ["postgres+tls", "sslrootcert=", /sslrootcert.*cannot be read/],
  ["postgres+tls", "uselibpqcompat=true&sslmode=verify-ca", /needs sslrootcert/],
  ["postgres+tls", "ssl=true&sslmode=disable", /contradict/],
  ["postgres+tls", "sslmode=verify-full&sslmode=no-verify", /contradict/],
  ...[
    ...["sslmode=verify_ful", "sslmode=", "ssl={}", "ssl", "SSLMODE=require", "ssl-mode=REQUIRED", "tls=true"],
    ...["slmode=prefer", "sll=true", "mode=verify-full", "requiressl=1", "a=b?sslmode=require", "a=b#&ssl=true"],
    "sslnegotiation=drect",
  ].map((options): [Setup, string, RegExp] => ["postgres+tls", options, /write \?sslmode=verify-full/]),

  ["mysql+tls", "", /^plain$/],
  ["mysql+tls", "ssl=false", /^plain$/],
  ["mysql+tls", "useSSL=false&connectTimeout=9000&insecureAuth=false", /^plain$/],
  ["mysql+tls", "ssl-mode=DISABLED", /^plain$/],
  ["mysql+tls", 'ssl={"rejectUnauthorized":false}', /^encrypted$/],
  ["mysql+tls", "ssl={}", UNTRUSTED],
  ["mysql+tls", "ssl=true", UNTRUSTED],
  ["mysql+tls", "ssl-mode=REQUIRED", UNTRUSTED],
  ["mysql+tls", "sslmode=verify-full", UNTRUSTED],
  ["mysql+tls", "ssl=Amazon RDS", UNTRUSTED],
  ["mysql+tls", "ssl-ca=OTHER", UNTRUSTED],
  ["mysql+tls", "ssl-ca=/no/such.pem", /ssl-ca.*\/no\/such.pem.*cannot be read/],
  ["mysql+tls", "ssl-ca=CA&ssl-cert=CA&ssl-key=FOLDER/server.key", /certificate, key or .* cannot be used/],
  ["mysql+tls", "ssl={}&ssl-mode=DISABLED", /contradict/],
  ...[
    ...["ssl-mode=REQUIRE_", "ssl=", "ssl={", "ssl=[]", 'ssl={"verifyIdentiy":true}', 'ssl={"verifyIdentity":0}'],
    ...["tls=true", "sslaccept=strict", "sl-mode=preferred", "verifyServerCertificate=true", "ca=CA"],
  ].map((options): [Setup, string, RegExp] => ["mysql+tls", options, /write \?ssl-mode=VERIFY_IDENTITY/]),

  ["pgbouncer+tls", "sslmode=verify-full&sslrootcert=OTHER", UNTRUSTED],
])("%s with ?%s gives %s", async (setup, options, expected) => {
  expect(await outcomeOf(urlOf(setup, options))).toMatch(expected);
});

test("PgBouncer under a wrong name is refused", async () => {
  expect(await outcomeOf(urlOf("pgbouncer+tls", "sslrootcert=CA", { hostname: "127.1" }))).toMatch(WRONG_HOST);
});

test("PGSSLMODE holds where the URL is silent, and is refused if it is misspelt", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("PGSSLMODE", "require");
  expect(await outcomeOf(urlOf("postgres+tls", ""))).toMatch(UNTRUSTED);
  vi.stubEnv("PGSSLMODE", "requre");
  expect(await outcomeOf(urlOf("postgres+tls", ""))).toMatch(/PGSSLMODE/);
});

test("a server that offers no TLS is not spoken to in plain text", async () => {
  const declining = await listen("127.0.0.1", (socket) => socket.once("data", () => socket.write("N")));
  expect(await outcomeOf(urlOf("postgres+tls", "sslmode=require", declining))).toMatch(/does not offer TLS/);
});

test("a client's certificate is presented", async () => {
  await query(inject("databases").mysql, "create user if not exists certified require x509");
  const as = (options: string) => outcomeOf(urlOf("mysql+tls", options, { username: "certified", pathname: "/" }));
  expect(await as("ssl-ca=CA")).toMatch(/refused the user/);
  expect(await as("ssl-ca=CA&ssl-cert=FOLDER/server.pem&ssl-key=FOLDER/server.key")).toBe("encrypted");
});

test.each(["postgres+tls", "mysql+tls"] as const)(
  "a command on %s fails in one line, with no password",
  async (setup) => {
    const run = (url: string) => TestServer.built("helpdesk", undefined, ["--database", url]).run(["token", "list"]);
    for (const [options, words] of [
      ["ssl=true", UNTRUSTED],
      ["sslmode=require", UNTRUSTED],
      ["ssl=hunter2", /TLS/],
    ] as const) {
      const { status, stderr } = await run(urlOf(setup, options, { password: "hunter2" }));
      expect([status === 0, stderr.trim().split("\n")]).toEqual([false, [expect.stringMatching(words)]]);
      expect(stderr).not.toContain("hunter2");
    }
  },
);
