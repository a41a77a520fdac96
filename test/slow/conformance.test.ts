import { expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { ToolError } from "../../runtime/base/tool-error.js";
import { readSpec } from "../../runtime/testing/oracle/read-spec.js";
import { MATRIX } from "../../runtime/testing/properties/matrix.js";
import { hunt } from "../../runtime/testing/prove.js";
import type { Damage } from "../../runtime/testing/rig/rig.js";
import { testedOf } from "../../runtime/testing/tested.js";
import { EVERY_KEYWORD } from "../conformance/every-keyword.js";
import { EVERY_REQUEST } from "../conformance/every-request.js";
import { EVERY_RULE } from "../conformance/every-rule.js";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

test("sound servers with every keyword pass, and between them show every fault", { timeout: 400_000 }, async () => {
  const proofs = [];
  for (const spec of [EVERY_KEYWORD, EVERY_RULE, EVERY_REQUEST]) {
    const { status, stdout } = await toolwright([
      "test",
      newFolder(spec),
      "--prove",
      "--runs",
      "10",
      "--reporter",
      "json",
    ]);
    expect(status, stdout).toBe(0);
    proofs.push(...JSON.parse(stdout).faults);
  }
  const caught = new Set(proofs.filter(({ status }) => status === "caught").map(({ fault }) => fault));
  expect(proofs.filter(({ fault }) => !caught.has(fault))).toEqual([]);
  expect(caught.size).toBeGreaterThan(70);
});

const throwing = (error: Error) => () => {
  throw error;
};
const breaks = throwing(new Error("Broken."));
const FORBIDDEN = /forbidden, before the handler runs/;

test.each<[string, string, RegExp, Damage]>([
  ["lets a forbidden call through", "caught", FORBIDDEN, { stages: { authorize: () => {} } }],
  ["only throws", "survived", /./, { stages: { authorize: breaks } }],
  ["makes the suite throw", "survived", /./, { tamper: (host) => Object.assign(host.tokens, { create: breaks }) }],
  ["keeps the server from opening", "survived", /./, { ports: breaks }],
  ["refuses every call", "survived", FORBIDDEN, { stages: { authorize: throwing(new ToolError("forbidden", "No.")) } }],
])("a fault that %s: %s", async (name, status, sign, damage) => {
  const http = { ...server, catalogue: { ...server.catalogue, pipe: undefined } };
  const whole = testedOf(http, readSpec("spec/helpdesk"));
  const tested = { ...whole, tools: whole.tools.slice(0, 1) };
  const fault = { name, damage, sign, suspect: MATRIX, canShow: true };
  expect(await hunt(tested, fault, { seed: 1, runs: 20, command: "" })).toMatchObject({ status });
});
