import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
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

const NEEDS_RESOURCES_OR_PROMPTS = ["prompts-list", "resources-list", "resources-templates-list", "resources-read"];
const BOTH = [HANDSHAKE, STATELESS];

/** The checks in `except` must not pass, so that this list and the one in the manual cannot go stale. */
const SCENARIOS: { scenario: string; revisions: string[]; except?: string[] }[] = [
  { scenario: "server-initialize", revisions: [HANDSHAKE], except: ["server-session-id-visible-ascii"] },
  { scenario: "ping", revisions: [HANDSHAKE] },
  { scenario: "tools-list", revisions: BOTH },
  ...["simple-text", "image", "audio", "embedded-resource", "mixed-content", "error"].map((kind) => ({
    scenario: `tools-call-${kind}`,
    revisions: BOTH,
  })),
  {
    scenario: "json-schema-2020-12",
    revisions: BOTH,
    except: [
      "json-schema-2020-12-$schema",
      "json-schema-2020-12-$defs",
      "sep-2106-composition-keywords-preserved",
      "sep-2106-conditional-keywords-preserved",
      "sep-2106-anchor-keyword-preserved",
    ],
  },
  { scenario: "dns-rebinding-protection", revisions: BOTH },
  {
    scenario: "server-stateless",
    revisions: [STATELESS],
    except: [
      "sep-2575-server-rejects-undeclared-capability",
      "sep-2575-missing-capability-http-400",
      "sep-2575-http-server-no-independent-requests-on-stream",
      "sep-2575-server-sends-subscription-ack",
      "sep-2575-server-tags-subscription-id",
      "sep-2575-server-honors-notification-filter",
      "sep-2575-server-sends-prompts-list-changed-on-subscription",
      "sep-2575-server-sends-tools-list-changed-on-subscription",
    ],
  },
  {
    scenario: "caching",
    revisions: [STATELESS],
    except: NEEDS_RESOURCES_OR_PROMPTS.map((method) => `sep-2549-${method}-caching-hints`),
  },
  { scenario: "http-header-validation", revisions: [STATELESS] },
];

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

  for (const { scenario, except = [] } of SCENARIOS.filter(({ revisions }) => revisions.includes(revision))) {
    test(`${scenario} passes`, () => {
      const folder = folders.find((name) => new RegExp(`^server-${scenario}-\\d{4}-`).test(name)) as string;
      const checks = JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8"));
      const unmet = checks.filter(({ status }) => status !== "SUCCESS");
      expect(unmet.map(({ id }) => id).sort(), JSON.stringify(unmet, null, 2)).toEqual(except.toSorted());
      expect(checks.length).toBeGreaterThan(unmet.length);
    });
  }
});
