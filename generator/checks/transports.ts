import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { normalOrigin } from "../language/origin.js";
import { HTTP_REVISIONS } from "../language/server-spec.js";
import { checkOAuth } from "./oauth.js";

export function checkTransports(draft: Draft, report: Reporter): void {
  const { server } = draft.spec;
  if (!server) return;
  checkOAuth(draft, report);
  const { http, pipe, protocols } = server;
  if (!http && !pipe && !report.isLost(["server", "http"]) && !report.isLost(["server", "pipe"])) {
    report.atKey(["server"], "no-transport", {});
  }
  if (http && protocols?.every((revision) => !HTTP_REVISIONS.includes(revision))) {
    report.atValue(["server", "protocols"], "no-http-protocol", {});
  }
  for (const [index, origin] of (http?.allowedOrigins ?? []).entries()) {
    if (normalOrigin(origin)) continue;
    report.atValue(["server", "http", "allowedOrigins", index], "bad-value", {
      owner: "An item of allowedOrigins",
      problem: `cannot be ${quote(origin)}.`,
      allowed: "a scheme and a host, with no path or wildcard, such as https://app.example",
    });
  }
}
