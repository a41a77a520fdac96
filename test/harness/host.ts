import { afterAll } from "vitest";
import { commandsOf } from "../../runtime/commands/run-command.js";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { siteOf } from "../../runtime/definition/site.js";
import { startHost } from "../../runtime/host/start-host.js";
import { callTool } from "../../runtime/mcp/served.js";
import { newFolder } from "./folders.js";

export const CLIENT = { id: "0123456789ab", label: "test", program: "test", path: "/bin/test" };

const running = new Set<() => Promise<void>>();
afterAll(() => Promise.all([...running].map((stop) => stop())));

/** A host in this process, with a clock that the test moves, for what a second process would prove no better. */
export async function hostOf(
  server: ServerDefinition,
  { data = newFolder(), database = undefined as string | undefined, env = {} } = {},
) {
  const clock = { aheadMs: 0 };
  const logged: string[] = [];
  const started = await startHost(server, siteOf(server.catalogue, { data, database }), {
    now: () => new Date(Date.now() + clock.aheadMs),
    log: (_, message) => logged.push(message),
    approvalWaitMs: 0,
    env: { ...process.env, ...env },
  });
  const { host } = started;
  const stop = async () => void (running.delete(stop) && (await started.stop()));
  running.add(stop);

  const textOf = async (caller: Parameters<typeof callTool>[1], tool: string, args: object) => {
    const result = await callTool(host, caller, tool, { ...args });
    return result?.structuredContent ?? (result?.content[0] as { text: string } | undefined)?.text;
  };
  return {
    host,
    data,
    clock,
    logged,
    stop,
    /** Runs the command that starts with these words, as the host does for its socket. */
    command(words: string, args: string[] = [], { password = "", next = "", options = {} } = {}) {
      const usage = commandsOf(server).find(({ usage }) => usage.replace(/ [<[].*/, "") === words)?.usage ?? words;
      const invocation = { args, options, flags: {}, cwd: "/", password: next };
      return host.runCommand({ usage, password, invocation }, new AbortController().signal);
    },
    /** A pipe client's call: its result, or the text of its refusal. */
    // biome-ignore lint/suspicious/noExplicitAny: a result has the shape of its tool.
    async callAsClient(token: string | undefined, tool: string, args: object = {}): Promise<any> {
      return textOf(
        await host.pipeline.admit(
          host.callers.ofClient(CLIENT, token, () => false),
          tool,
        ),
        tool,
        args,
      );
    },
    /** A call that has been admitted, with every cell. */
    // biome-ignore lint/suspicious/noExplicitAny: a result has the shape of its tool.
    call(tool: string, args: object = {}, account = "@owner"): Promise<any> {
      const cells = new Set(Object.values(server.policy.roles).flat());
      return textOf({ name: "test", account, role: "", cells, rateKey: "" }, tool, args);
    },
  };
}
