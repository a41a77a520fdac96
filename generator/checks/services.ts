import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import type { ServiceSpec } from "../language/service-spec.js";
import type { Path } from "../load/tree.js";
import { hasExactlyOne } from "./exactly-one.js";
import { checkSetting, checkSupplied, checkUrl, hasPassword } from "./settings.js";

const WAYS = ["bearer", "header", "query", "basic", "clientCredentials"] as const;
const PLACING_KEYS = ["in", "as", "join", "segments"] as const;

export function checkServices(draft: Draft, report: Reporter): void {
  for (const [name, { url, auth, headers }] of Object.entries(draft.spec.services ?? {})) {
    const path = ["services", name];
    if (url) checkAddress(url, [...path, "url"], draft, report);
    if (auth) checkAuth(auth, [...path, "auth"], draft, report);
    checkSupplied(headers, [...path, "headers"], draft, report);
  }

  const placed = new Set(
    draft.tools.flatMap(({ spec, input, path }) =>
      spec.request !== undefined || report.isFlawed(path) ? (input ?? []) : [],
    ),
  );
  for (const set of draft.fieldSets.filter((each) => !placed.has(each))) {
    for (const { name, path, spec } of set.fields) {
      const details = { owner: `${quote(name)} in ${set.owner}`, belongs: "the arguments of a request tool" };
      for (const key of PLACING_KEYS.filter((each) => spec[each] && !report.isFlawed([...path, each])))
        report.atKey([...path, key], "misplaced-key", { key, ...details });
    }
  }
}

function checkAddress(written: string, path: Path, draft: Draft, report: Reporter): void {
  checkUrl(written, path, draft, report);
  // It is refused already, and the message below would quote it.
  if (hasPassword(written)) return;
  if (written.startsWith("$") || (URL.canParse(written) && /^https?:/.test(written))) return;
  report.atValue(path, "bad-value", {
    owner: path.join("."),
    problem: `cannot be ${quote(written)}.`,
    allowed: "an http or https address, or $config.NAME",
  });
}

function checkAuth(auth: NonNullable<ServiceSpec["auth"]>, path: Path, draft: Draft, report: Reporter): void {
  if (!hasExactlyOne(auth, WAYS, path, report)) return;
  const { header, query, basic, clientCredentials: { tokenUrl, ...client } = {}, ...plain } = auth;
  const takesValue = (header ?? query) !== undefined;
  if (takesValue && auth.value === undefined && !report.isLost([...path, "value"]))
    report.atKey(path, "missing-key", {
      owner: path.join("."),
      key: "value",
      meaning: "It is the key itself, such as $config.key.",
    });
  if (!takesValue && auth.value !== undefined)
    report.atKey([...path, "value"], "misplaced-key", {
      key: "value",
      owner: path.join("."),
      belongs: "header and query",
    });
  if (tokenUrl) checkAddress(tokenUrl, [...path, "clientCredentials", "tokenUrl"], draft, report);
  for (const [within, settings] of [
    [[], plain],
    [["basic"], basic],
    [["clientCredentials"], client],
  ] as const)
    for (const [key, written] of Object.entries<string>(settings ?? {}))
      checkSetting(written, [...path, ...within, key], draft, report);
}
