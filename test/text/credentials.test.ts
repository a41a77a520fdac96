import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { maskCredentials } from "../../runtime/text/credentials.js";

describe("maskCredentials", () => {
  it.each(["sk-", "sk-proj-", "AIza", "gsk_", "xai-", "ghp_", "github_pat_"])("masks a key that starts %s", (start) => {
    expect(maskCredentials(`use ${start}made_up-123, twice (${start}abc123)`)).toBe("use ****, twice (****)");
  });

  it.each([
    ["Authorization: Bearer abc.def-ghi== sent", "Authorization: Bearer **** sent"],
    ["bearer abcdef", "bearer ****"],
    ["Bearer token-123", "Bearer ****"],
    ["key=a token=b SECRET=c password = d", "key=**** token=**** SECRET=**** password = ****"],
    ["/a?api_key=abc&page=2&accessToken=def", "/a?api_key=****&page=2&accessToken=****"],
    ["password=p&ss,w;rd next", "password=**** next"],
    ['password="two \\" words" next', "password=**** next"],
    ["password='never closed", "password=****"],
    ["password=Bearer abc", "password=**** ****"],
    ["postgres://ann:hunter2@db.test:5432/a", "postgres://ann:****@db.test:5432/a"],
    ["redis://:p@ss@db.test", "redis://:****@db.test"],
    ["https://ann:p/s#s@h.test/a", "https://ann:****@h.test/a"],
    ["密钥sk-abc123", "密钥****"],
    ["q=a%20sk-abc123", "q=a%20****"],
    [`rdmcp_${"a".repeat(43)}`, "****"],
    [`${"Ab1".repeat(5)}-sk-${"Ab1".repeat(8)}`, "****"],
    [`Token%20${"Ab1".repeat(14)}A-old`, "Token%****"],
  ])("masks %j", (text, masked) => {
    expect(maskCredentials(text)).toBe(masked);
    expect(maskCredentials(masked)).toBe(masked);
  });

  it.each([
    "task-list and risk-assessment",
    "3f2b8c1e-9d4a-4b7f-8a6c-0e5d1f2a3b4c",
    "list_all_open_tickets_for_the_given_team",
    "list_all_open_tickets_for_the_given_account",
    "    at async StreamableTransport.handleRequest (file:///C:/app/node_modules/@scope/pkg/dist/task-runner.js:12:3)",
    "http://h.test:8080/@ann and http://[::1]:80/?to=a@h.test",
    "The bearer token is missing.",
    'Bearer error="invalid_token"',
    "The password is wrong, and the key too",
    "0123456789abcdef".repeat(4),
  ])("leaves %j", (text) => {
    expect(maskCredentials(text)).toBe(text);
  });

  it("masks every token of its own, whole", () => {
    const token = fc.nat().map((seed) => createHash("sha256").update(String(seed)).digest("base64url"));
    const around = fc.constantFrom(" ", '"', "/", "=", ".", "\n", "码");
    fc.assert(
      fc.property(fc.constantFrom("", "rdmcp_"), token, around, (prefix, body, edge) => {
        expect(maskCredentials(`a${edge}${prefix}${body}${edge}b`)).toBe(`a${edge}****${edge}b`);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it.each(["a", " ", "://a:", "a-"])("reads to the end of a flood of %j", (piece) => {
    const flood = piece.repeat(200_000 / piece.length);
    expect(maskCredentials(`${flood} key=${"x".repeat(200_000)}`)).toBe(`${flood} key=****`);
  });
});
