import { startSession } from "../access/sessions.js";
import type { Command } from "../definition/extension.js";
import type { Host } from "../host/host.js";
import { OWNER_ACCOUNT } from "../records/access.js";
import { readMeta, writeMeta } from "../store/meta.js";
import { ToolError } from "../tool-error.js";

export const HTTP_PORT = 8080;
const LINK_MINUTES = 15;

/** A pipe host runs the commands itself, and may start locked. Any other is known to them only through the store. */
const addresses = new WeakMap<Host["vault"], string>();
const runsCommands = ({ server, database }: Host): boolean => server.catalogue.pipe !== undefined && !database;

export async function announceConsole(host: Host, address: string): Promise<void> {
  addresses.set(host.vault, address);
  if (runsCommands(host)) return;
  await host.store.writer.transaction().execute((db) => writeMeta(db, "consoleAddress", address));
}

async function knownAddress(host: Host): Promise<string | undefined> {
  return addresses.get(host.vault) ?? (runsCommands(host) ? undefined : readMeta(host.store.reader, "consoleAddress"));
}

export async function ownerLink(host: Host, address: string): Promise<string> {
  const { secret } = await startSession(host, "link", OWNER_ACCOUNT, LINK_MINUTES * 60_000);
  return `${address.replace(/\/$/, "")}/sign-in?code=${secret}`;
}

export const CONSOLE_COMMAND: Command<Host> = {
  usage: "console",
  description: "Print a one-time link that signs the owner in to the console.",
  options: [{ flags: "--url <url>", description: "the console's address (default: where `serve` last had it)" }],
  async run({ options: { url } }, host) {
    if (url !== undefined && !/^https?:\/\/[^\s?#]+$/.test(url)) {
      throw new ToolError("invalid_arguments", "--url takes a whole address, such as https://mcp.example.org/admin.");
    }
    const known = url ?? (await knownAddress(host));
    const address = known ?? `http://127.0.0.1:${HTTP_PORT}`;
    const start = known
      ? ""
      : ` Give its address as --url, or start it with: ${host.commandLine(`serve --port ${HTTP_PORT}`)}`;
    if (host.vault.isLocked()) {
      return { text: address, note: `The vault is locked. Sign in to the console with its password.${start}` };
    }
    return {
      text: await ownerLink(host, address),
      note: `The link works once, within ${LINK_MINUTES} minutes, while the server runs.${start}`,
    };
  },
};
