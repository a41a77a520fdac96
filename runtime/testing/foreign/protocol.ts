import type { Examiner } from "./examiner.js";
import { type ForeignTool, listTools } from "./list-tools.js";
import type { Finding } from "./report.js";

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

/** None of these could be taken for a call of a tool. */
const MANGLED: readonly (readonly [string, unknown])[] = [
  ["a message that is not JSON", undefined],
  ["null for a message", null],
  ["a request whose method is a number", { jsonrpc: "2.0", id: "mangled", method: 7 }],
  ["a call without params", { jsonrpc: "2.0", id: "mangled", method: "tools/call" }],
  ["an unknown notification", { jsonrpc: "2.0", method: "notifications/toolwright/unheard_of" }],
];

export async function checkProtocol(examiner: Examiner, tools: readonly ForeignTool[]): Promise<void> {
  const { connection } = examiner;
  const report = (severity: Finding["severity"], message: string): void =>
    void examiner.findings.push({ severity, check: "protocol", message });

  const expectError = async (what: string, code: number, method: string, params = {}): Promise<void> => {
    if (examiner.isServerGone) return;
    const answer = await connection.request(method, params);
    if (answer.kind === "result") {
      report(answer.result.isError ? "warning" : "fault", `${what} gets a result, and not the error ${code}`);
    } else if (answer.kind !== "error") {
      const effect = (await examiner.survived()) ? "is not answered" : "stops the server";
      report("fault", `${what} ${effect}: ${answer.message}`);
    } else if (answer.code !== code && answer.code !== 404) {
      report("warning", `${what} gets the error ${answer.code}, and not ${code}`);
    }
  };

  const names = (list: readonly ForeignTool[]): string[] => list.map(({ name }) => name);
  const again = examiner.isServerGone ? names(tools) : names(await listTools(connection).catch(() => tools));
  const kept = (list: string[], others: string[]): string =>
    JSON.stringify(list.filter((name) => others.includes(name)));
  if (kept(again, names(tools)) !== kept(names(tools), again)) {
    report("fault", "tools/list changes its order, which makes a client's cache of the prompt useless");
  }
  await expectError("an unknown tool", INVALID_PARAMS, "tools/call", { name: "toolwright_unheard_of", arguments: {} });
  await expectError("an unknown method", METHOD_NOT_FOUND, "toolwright/unheard_of");

  for (const [what, message] of MANGLED) {
    if (examiner.isServerGone) return;
    const status = (await connection.sendMangled(message)) ?? 0;
    if (!(await examiner.survived())) report("fault", `${what} stops the server`);
    else if (status >= 500) report("warning", `${what} gets HTTP ${status}, as if the mistake were the server's`);
  }
}
