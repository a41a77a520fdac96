import type { Static } from "typebox/type";
import type { Revision } from "../../runtime/definition/catalogue.js";
import {
  count,
  DURATION,
  flag,
  keys,
  MODULE,
  oneOf,
  PROSE,
  setOf,
  type TextForm,
  text,
  VARIABLE,
} from "./building-blocks.js";
import { ConfigSpec } from "./config-spec.js";
import { OAuthSpec } from "./oauth-spec.js";

/** Oldest first. */
export const REVISIONS: readonly Revision[] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];

/** Streamable HTTP came with the second revision. */
export const HTTP_REVISIONS: readonly Revision[] = REVISIONS.slice(1);

/** What the runtime drops where a spec names none. */
export const IGNORED_ARGUMENTS: readonly string[] = ["wait_for_previous", "toolCallId"];

const FOLDER_NAME: TextForm = {
  pattern: "^(?!(con|prn|aux|nul|com[0-9]|lpt[0-9]|node_modules)(\\.|$))[A-Za-z]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
  patternErrorMessage: "a name that is safe for a folder: up to 64 letters, digits, ., _ or -, beginning with a letter",
};

const SEMVER: TextForm = {
  pattern: "^(0|[1-9]\\d*)\\.(0|[1-9]\\d*)\\.(0|[1-9]\\d*)(-[\\dA-Za-z-]+(\\.[\\dA-Za-z-]+)*)?(\\+[\\dA-Za-z.-]+)?$",
  patternErrorMessage: "a version in three parts, such as 1.0.0",
};

export const ServerSpec = keys(
  "What the server is called, and how clients reach it.",
  {
    name: text("The name that the server gives to clients.", FOLDER_NAME),
    command: text("The name of its command and of its generated folder. Default: its name.", FOLDER_NAME),
    version: text("The server's version, such as 1.0.0.", SEMVER),
    instructions: text("What clients tell their model about the server."),
    protocols: setOf(
      "The revisions of MCP that it speaks. Default: every one that the transport can carry.",
      oneOf("A revision of MCP.", REVISIONS),
      1,
    ),
    http: keys("Serves stateless HTTP. {} takes the defaults.", {
      path: text("The path of the endpoint. Default: /mcp.", {
        pattern: "^(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)+$",
        patternErrorMessage: "a path such as /mcp, with no / at its end",
      }),
      maxBodyBytes: count("The largest request. Default: 65536.", 1024, 2 ** 28),
      strictAccept: flag("Refuses a request that does not accept both JSON and an event stream. Default: false."),
      allowedOrigins: setOf("The web origins that may call it. Default: none.", text("Such as https://app.example.")),
      oauth: OAuthSpec,
    }),
    pipe: keys("Serves stdio, through a front end and a host. {} takes the defaults.", {
      tokenEnv: text("The environment variable that holds the token. Default: <COMMAND>_MCP_TOKEN.", VARIABLE),
    }),
    ignoredArguments: setOf(
      `Arguments that clients add of their own, dropped unless the tool has them. Default: ${IGNORED_ARGUMENTS.join(", ")}.`,
      text("The name of an argument.", PROSE),
    ),
    catalogue: oneOf("With search, clients are shown three tools that find and call the others. Default: list.", [
      "list",
      "search",
    ]),
    config: ConfigSpec,
    timeout: text("The time limit of each call, unless its tool sets one.", DURATION),
    extension: text("A file that adds migrations, jobs, pages and commands.", MODULE),
  },
  ["name", "version"],
);
export type ServerSpec = Static<typeof ServerSpec>;

/** `catalogue: search` adds these. */
export const SEARCH_TOOLS: readonly string[] = ["find_tools", "call_read_tool", "call_tool"];
