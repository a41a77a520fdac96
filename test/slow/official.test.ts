import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { newFolder, ROOT } from "../harness/folders.js";
import { HANDSHAKE, STATELESS } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const RUNNER = join(ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const proxy = createServer();
let url: string;

beforeAll(async () => {
  if (!process.env.NODE_24) throw new Error("The runner needs Node 22 or later. Set NODE_24 to such a binary.");
  const server = ResidentServer.ofSpec(join(ROOT, "test/slow/official"));
  const host = await server.serve();
  const authorization = `Bearer ${await server.account("runner")}`;
  // The runner cannot send a token. All else, the Host header too, passes as it came.
  proxy.on("request", (incoming, outgoing) => {
    const options = { method: incoming.method, path: incoming.url, headers: { ...incoming.headers, authorization } };
    const forwarded = request(host.address, options, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode as number, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
});
afterAll(() => void proxy.close());

const BOTH = [HANDSHAKE, STATELESS];
const NO_SUBSCRIPTIONS = ["sends-subscription-ack", "tags-subscription-id", "honors-notification-filter"]
  .concat(["prompts", "tools"].map((list) => `sends-${list}-list-changed-on-subscription`))
  .map((check) => `sep-2575-server-${check}`);

/** The scored scenarios that need sampling or roots, or in 2025-11-25 a session. The manual has the same list. */
const LEFT_OUT: Record<string, string[]> = {
  [HANDSHAKE]: [
    ...["logging-set-level", "tools-call-with-logging", "tools-call-sampling", "tools-call-elicitation"],
    ...["elicitation-sep1034-defaults", "elicitation-sep1330-enums", "server-sse-multiple-streams"],
    ...["resources-subscribe", "resources-unsubscribe"],
  ],
  [STATELESS]: ["basic-sampling", "basic-list-roots", "multiple-input-requests", "capability-check"].map(
    (kind) => `input-required-result-${kind}`,
  ),
};

const UNSCORED: Record<string, string[]> = {
  [HANDSHAKE]: ["json-schema-2020-12"],
  [STATELESS]: ["json-schema-2020-12", "http-header-validation"],
};

/** These checks must not pass, so that this list and the one in the manual cannot go stale. */
const UNMET_CHECKS: Record<string, string[]> = {
  "server-initialize": ["server-session-id-visible-ascii"],
  "json-schema-2020-12": [
    "json-schema-2020-12-$schema",
    "json-schema-2020-12-$defs",
    "sep-2106-composition-keywords-preserved",
    "sep-2106-conditional-keywords-preserved",
    "sep-2106-anchor-keyword-preserved",
  ],
  "server-stateless": [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    ...NO_SUBSCRIPTIONS,
  ],
};

/** What the runner's own list says that a server of this revision must pass. */
function scoredIn(revision: string): string[] {
  return parse(readFileSync(join(RUNNER, `../../requirements/${revision}.yaml`), "utf8")).server;
}

describe.each(BOTH)("under %s", (revision) => {
  const results = newFolder();
  let folders: string[];

  // One run of every scenario costs less than starting the runner for each of ours. Its exit status counts them all.
  beforeAll(async () => {
    const args = [RUNNER, "server", "--url", url, "--suite", "all", "--spec-version", revision, "-o", results];
    const complaints = await new Promise((resolve) =>
      execFile(process.env.NODE_24 as string, args, (error, _, stderr) => resolve(stderr || error)),
    );
    folders = readdirSync(results);
    expect(folders, String(complaints)).not.toEqual([]);
  });

  const checksOf = (scenario: string): { id: string; status: string }[] => {
    const folder = folders.find((name) => new RegExp(`^server-${scenario}-\\d{4}-`).test(name)) as string;
    return JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8"));
  };
  const unmetIn = (scenario: string) =>
    checksOf(scenario).filter(
      ({ id, status }) => status !== "SUCCESS" && (status !== "INFO" || UNMET_CHECKS[scenario]?.includes(id)),
    );
  const leftOut = LEFT_OUT[revision] as string[];

  test.each([...scoredIn(revision).filter((each) => !leftOut.includes(each)), ...(UNSCORED[revision] as string[])])(
    "%s passes",
    (scenario) => {
      const unmet = unmetIn(scenario);
      const expected = UNMET_CHECKS[scenario] ?? [];
      expect(unmet.map(({ id }) => id).sort(), JSON.stringify(unmet, null, 2)).toEqual(expected.toSorted());
      expect(checksOf(scenario).filter(({ status }) => status === "SUCCESS")).not.toEqual([]);
    },
  );

  test("what is left out does not pass, and the manual names it", () => {
    const manual = readFileSync(join(ROOT, "docs/clients.md"), "utf8");
    expect(leftOut.filter((scenario) => unmetIn(scenario).length === 0)).toEqual([]);
    expect(leftOut.filter((scenario) => !manual.includes(`\`${scenario}\``))).toEqual([]);
  });
});
