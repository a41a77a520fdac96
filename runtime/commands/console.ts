import { LINK_MINUTES } from "../access/console-links.js";
import { ToolError } from "../base/tool-error.js";
import type { ServerCommand } from "./server-command.js";

export const HTTP_PORT = 8080;

export const CONSOLE_COMMAND: ServerCommand = {
  usage: "console",
  description: "Print a one-time link that signs the owner in to the console.",
  options: [{ flags: "--url <url>", description: "the console's address (default: where `serve` last had it)" }],
  async run({ options: { url } }, { links, site, vault }) {
    if (url !== undefined && !/^https?:\/\/[^\s?#]+$/.test(url)) {
      throw new ToolError("invalid_arguments", "--url takes a whole address, such as https://mcp.example.org/admin.");
    }
    const known = url ?? (await links.address());
    const address = known ?? `http://127.0.0.1:${HTTP_PORT}`;
    const start = known
      ? ""
      : ` Give its address as --url, or start it with: ${site.commandLine(`serve --port ${HTTP_PORT}`)}`;
    if (vault.isLocked()) {
      return { text: address, note: `The vault is locked. Sign in to the console with its password.${start}` };
    }
    return {
      text: await links.forOwner(address),
      note: `The link works once, within ${LINK_MINUTES} minutes, while the server runs.${start}`,
    };
  },
};
