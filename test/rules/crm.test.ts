import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Visitor } from "../console/browserless.js";
import { englishIn } from "../console/chinese-reader.js";
import { toolwright } from "../harness/processes.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";

const crm = ResidentServer.built("crm");
let served: Awaited<ReturnType<typeof crm.serve>>;
let pipe: Awaited<ReturnType<typeof crm.admitPipe>>;
let managing: string;

beforeAll(async () => {
  served = await crm.serve();
  managing = await crm.account("max", "manager");
  pipe = await crm.admitPipe("list_companies", "manager");
});

async function signedIn(login: string, headers = {}) {
  const visitor = new Visitor(served.address, headers);
  await visitor.submit("/sign-in", { login, password: PASSWORD });
  return visitor;
}

const newCompany = () => pipe.client.call("create_company", { name: "公司" });
const isThere = async ({ id }: { id: string }) => JSON.stringify(await pipe.client.call("list_companies")).includes(id);

test("a claim holds from the next call, for an account's token and for a pipe client", async () => {
  await crm.ok(["account", "add", "ada", "--claim", "team=north=1", "--password-stdin"], { input: PASSWORD });
  const token = await crm.ok(["token", "create", "--account", "ada", "--name", "test", "--days", "30"]);
  const ada = await crm.connect(served.url, token);
  const deal = await ada.call("create_deal", { title: "Roof", amount: "10" });
  expect(await pipe.client.refusal("get_deal", deal)).toMatch(/^not_found/);
  await crm.ok(["clients", "approve", pipe.id, "--claim", "team=north=1"]);
  expect(await pipe.client.call("get_deal", deal)).toMatchObject({ owner: "ada", team: "north=1" });

  await crm.ok(["account", "set", "ada", "--unset", "team"]);
  expect(await ada.refusal("get_deal", deal)).toMatch(/^not_found/);
  const owner = await Visitor.owner(crm, served.address);
  await owner.submit("/accounts/ada/claims", { team: " north=1 ", "_was:team": "" });
  expect(await ada.call("get_deal", deal)).toMatchObject({ title: "Roof" });
  await owner.submit("/accounts/ada/claims", { team: "stale", "_was:team": "stale" });
  expect(await crm.json(["account", "list"])).toMatchObject([{ claims: { team: "north=1" } }, { claims: {} }]);

  expect((await crm.run(["account", "set", "ada", "--claim", "tem=a"])).stderr).toContain("The spec's claims: team.");
  const wider = await crm.run([
    "token",
    "create",
    "--account",
    "max",
    "--name",
    "t",
    "--days",
    "30",
    "--role",
    "admin",
  ]);
  expect(wider.stderr, "the same cells, under fewer rules").toContain("allows more");
});

test("the console holds an account to the rules, in its own language", async () => {
  await crm.account("bo");
  await crm.ok(["account", "set", "bo", "--claim", "team=南"]);
  const bo = await signedIn("bo", { "accept-language": "zh" });
  expect((await bo.open("/records/deal")).text).not.toContain("Roof");
  const refused = await bo.submit("/records/deal/new", { title: "门", amount: "5", stage: "open", discount: "11" });
  expect([refused.status, refused.text]).toEqual([403, expect.stringContaining("small-discounts")]);
  const saved = await bo.submit("/records/deal/new", { title: "门", amount: "5", stage: "open", discount: "10" });
  expect(saved.text.match(/role="alert".*/)).toBeNull();
  const edit = (form: object) =>
    bo.submit(`${saved.path}/edit`, { title: "门", amount: "5", stage: "open", discount: "10", ...form });
  expect((await edit({ discount: "11" })).text).toContain("规则 small-later-discounts 不允许");
  expect((await edit({ amount: "6.50" })).text).toContain("6.50");
});

test.each([
  ["HTTP on 2026-07-28", "2.x", { pin: "2026-07-28" }, "http"],
  ["stdio on 2026-07-28", "2.x", { pin: "2026-07-28" }, "stdio"],
  ["stdio on 2025-11-25", "2.x", "legacy", "stdio"],
  ["stdio from the SDK's 1.x", "1.x", "legacy", "stdio"],
] as const)("a call is confirmed by elicitation over %s", async (_, sdk, mode, transport) => {
  const [info, capabilities] = [{ name: "test-client", version: "1" }, { elicitation: {} }];
  const client =
    sdk === "1.x"
      ? new Client1(info, { capabilities })
      : new Client(info, { capabilities, versionNegotiation: { mode } });
  const [asked, answers] = [[] as string[], ["decline", "cancel", "accept"]];
  client.setRequestHandler(sdk === "1.x" ? ElicitRequestSchema : "elicitation/create", async ({ params }) => {
    asked.push(params.message);
    return { action: answers[asked.length - 1], content: {} };
  });
  await client.connect(
    transport === "http"
      ? new StreamableHTTPClientTransport(new URL(served.url), {
          requestInit: { headers: { authorization: `Bearer ${managing}` } },
        })
      : new StdioClientTransport({ command: process.execPath, args: crm.words("stdio", "--token", pipe.token) }),
  );
  onTestFinished(() => client.close());

  const company = await newCompany();
  for (const answer of answers) {
    const { content } = await client.callTool({ name: "delete_company", arguments: company });
    expect(content[0].text).toMatch(answer === "accept" ? company.id : /^forbidden/);
    expect(await isThere(company)).toBe(answer !== "accept");
  }
  expect(asked).toEqual(Array(3).fill(`Delete the company ${company.id}?`));
});

test("any other client waits for its account in the console, or for the owner", async () => {
  const [client, company] = [await crm.connect(served.url, managing, "1.x"), await newCompany()];
  expect(await client.refusal("delete_company", company)).toMatch(
    new RegExp(`^approval_pending: .*${served.address}/approvals`),
  );
  const [waiting] = await crm.json(["approvals"]);
  expect(waiting).toEqual({ id: expect.any(String), caller: "max (test)", tool: "delete_company", arguments: company });

  const [ada, max] = [await signedIn("ada"), await signedIn("max")];
  expect((await ada.open("/approvals")).text).not.toContain(company.id);
  expect((await ada.submit(`/approvals/${waiting.id}/allow`)).text).toContain("No such call is waiting.");
  expect((await max.open("/approvals")).text).toContain(`Delete the company ${company.id}?`);
  await max.submit(`/approvals/${waiting.id}/allow`);
  expect(await client.call("delete_company", company)).toEqual(company);

  const other = await newCompany();
  for (const deed of ["deny", "allow"]) {
    expect(await pipe.client.refusal("delete_company", other)).toMatch(/^approval_pending/);
    await crm.ok(["approvals", deed, (await crm.json(["approvals"]))[0].id]);
    expect(JSON.stringify(await pipe.client.raw("delete_company", other))).toContain(
      deed === "deny" ? "forbidden" : other.id,
    );
  }
  const entries = (await crm.json(["audit"]))
    .slice(-3)
    .map(({ tool, outcome, reason }) => [tool, outcome, reason.split(":")[0]]);
  expect(entries).toEqual([
    ["delete_company", "refused", "approval_pending"],
    ["approvals.allow", "ok", ""],
    ["delete_company", "ok", "Confirmed in the console."],
  ]);

  const owner = await Visitor.owner(crm, served.address);
  for (const path of ["/approvals", "/accounts", "/audit"]) {
    const english = englishIn((await owner.open(path, { "accept-language": "zh" })).html);
    expect(
      english.filter((text) => / \w+ \w+/.test(text)),
      path,
    ).toEqual([]);
  }
});

test("explain gives each rule with its line, under the tools that it touches", async () => {
  const { stdout } = await toolwright(["explain", "spec/crm", "--tool", "delete_deal"]);
  expect(stdout).toMatch(
    /rule own-deletions: only rows where owner is \$account, except for manager, admin +spec.crm.permissions.yaml:12/,
  );
  expect(stdout).toContain("is held to the rule private-deals");
  expect(stdout).not.toContain("small-discounts");
});
