import { expect, test } from "vitest";
import { serverChanges } from "../../generator/diff/server.js";
import { requestRules } from "../../generator/explain/request-rules.js";
import { readSpecLines } from "../../generator/explain/spec-lines.js";
import { compileText, folderOf, modelOf } from "../generator/compile-text.js";
import { OAUTH, specWith } from "./company.js";

const changed = (from: string | RegExp, to: string) => specWith(OAUTH.replace(from, to));

test("the policy has the map in order, each claim, and the cells of each scope", () => {
  expect(modelOf(changed(/map: .*/, 'map: [{ "20": admin }, { "10": rep }] }')).policy.oauth).toEqual({
    issuer: { config: "issuer" },
    account: "sub",
    roles: {
      claim: "realm.groups",
      map: [
        ["20", "admin"],
        ["10", "rep"],
      ],
    },
    claims: { team: "https://example.org/department" },
    scopes: { "crm:read": ["read:deal"], "crm:write": ["read:deal", "create:deal", "update:deal", "delete:deal"] },
  });
  expect(modelOf(changed(/claims: .*/, "")).policy.oauth?.claims).toEqual({ team: "team" });
});

test.each([
  ["bad-value", changed("$config.issuer", "http://id.example.org")],
  ["bad-value", specWith().replace("env: ISSUER", "env: ISSUER, secret: true")],
  ["bad-value", changed("sales", '"10"')],
  ["unknown-setting", changed("$config.issuer", "$config.isuer")],
  ["unknown-role", changed("sales: rep", "sales: reps")],
  ["unknown-claim", changed("team:", "teams:")],
  ["unknown-resource", changed("[read]", '["read:deals"]')],
  ["bad-name", changed("crm:read", "crm read")],
  ["missing-key", changed(/roles: .*/, "")],
  ["missing-key", changed(/issuer: .*/, "")],
])("check reports %s (%#)", (code, spec) => {
  expect(compileText(spec).diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([{ code }]);
});

test.each([
  [changed("sales: rep", "sales: admin"), ["breaking", "widening"], "now the role admin for sales"],
  [changed("it-admins: admin, sales: rep", "sales: rep, it-admins: admin"), ["widening"], "another entry first"],
  [changed("[read]", "[read, create]"), ["widening"], "crm:read now covers create:deal"],
  [changed(", delete]", "]"), ["breaking"], "crm:write no longer covers delete:deal"],
  [changed(/scopes: .*/, ""), ["widening"], "whatever its scopes"],
  [changed("$config.issuer", "https://id.example.org"), ["breaking", "widening"], "is now https://id.example.org"],
  [specWith(`${OAUTH}\n      account: email`), ["breaking", "widening"], "other accounts"],
  [specWith("").replace("http:\n    oauth:", "http: {}"), ["breaking"], "no longer taken"],
])("diff reports a change (%#)", (spec, kinds, words) => {
  const findings = serverChanges(modelOf(specWith()), modelOf(spec));
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
  expect(findings.map(({ message }) => message).join()).toContain(words);
});

test("explain names the scopes that a tool needs", () => {
  const [model, lines] = [modelOf(specWith()), readSpecLines(folderOf({ "spec.yaml": specWith() }))];
  const texts = model.tools.map((tool) => requestRules(tool, model, lines)[0]?.text.replace(/.*, /, ""));
  expect(texts.slice(0, 2)).toEqual(["needs the scope crm:write", "needs the scope crm:read or crm:write"]);
});
