import { createSecretKey, type KeyObject } from "node:crypto";
import { mkdirSync } from "node:fs";
import { Accounts } from "../access/accounts.js";
import { Approvals } from "../access/approvals.js";
import type { Watchers } from "../access/audit/audit-log.js";
import { AuditLog } from "../access/audit/audit-log.js";
import { Callers } from "../access/callers.js";
import { Clients } from "../access/clients.js";
import { ConsoleLinks } from "../access/console-links.js";
import { RateLimits } from "../access/rate-limits.js";
import { Sessions } from "../access/sessions.js";
import { Switches } from "../access/switches.js";
import { Tokens } from "../access/tokens.js";
import { takeInWaiting } from "../access/waiting.js";
import { openPrompt } from "../actions/open-prompt.js";
import { openResources } from "../actions/open-resource.js";
import { openTool } from "../actions/open-tool.js";
import { type Log, standardErrorLog } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import { runCommand, writingUntil } from "../commands/run-command.js";
import { Pipeline } from "../core/pipeline.js";
import type { Ports } from "../core/ports.js";
import { STAGES } from "../core/stages.js";
import type { Cell } from "../definition/policy.js";
import { VERBS } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { searchTools } from "../mcp/search/tools.js";
import type { RecordStore } from "../records/access.js";
import { freelyAdded } from "../records/parts.js";
import { ROW_GUARDS } from "../records/row-guards.js";
import { keepingCredentials, proxied } from "../services/outgoing.js";
import { REQUEST_GUARDS } from "../services/request-guards.js";
import type { Send } from "../services/send.js";
import { sender } from "../services/send.js";
import { Service } from "../services/service.js";
import type { Kind } from "../sources/kind.js";
import type { OpenLink, SourceLink } from "../sources/link-pool.js";
import { openSources } from "../sources/sources.js";
import { linkTo } from "../sources/sqlite/link.js";
import { Tables } from "../sources/tables.js";
import { openRemote } from "../store/dialects/remote.js";
import { sqliteStore } from "../store/dialects/sqlite.js";
import { StoreFiles, storeFile } from "../store/dialects/sqlite-files.js";
import { openRates } from "../store/dialects/sqlite-rates.js";
import { assertFits } from "../store/fit.js";
import { readMeta } from "../store/meta.js";
import { memoryWindows, type RateWindows } from "../store/rate-windows.js";
import { explained, type Store } from "../store/store.js";
import { Work } from "../store/work.js";
import { traced } from "../telemetry/spans.js";
import { hasPassword, lockedError, Vault } from "../vault/vault.js";
import { readConfig } from "./config.js";
import { extensionContext } from "./extension-context.js";
import type { Host, Surroundings } from "./host.js";

/** What some clients put among every tool's arguments. */
const IGNORED_ARGUMENTS = ["wait_for_previous", "toolCallId"];

/**
 * Opens the store unless it has a password, and wires every part to those below it. Whenever the store is opened,
 * `prepare` migrates it before anything reads from it. `host.close()` ends it all.
 */
export async function openHost(
  server: ServerDefinition,
  site: Site,
  prepare: (store: Store) => Promise<void>,
  replaced: Partial<Surroundings> = {},
): Promise<Host> {
  const { stages = STAGES, rowGuards = ROW_GUARDS, approvalWaitMs = 45_000, now = () => new Date() } = replaced;
  const { env = process.env, fetch: send = proxied(env), log: writeLog = standardErrorLog() } = replaced;
  const [{ policy, catalogue }, fetch] = [server, traced(send)];
  const { values: config, scrub } = readConfig(server, env);
  const log: Log = (level, message) => writeLog(level, scrub?.(message) ?? message);
  const { store, rates, files, closeRates } = await openStorage(server, site, replaced.isShared);

  const hasQuery = server.tools.some(({ handler: { query } }) => query && !query.source);
  const ownStore = { kind: store.dialect.name, opener: (kind: Kind) => storeOpener(kind, site, files) };
  const sources = await openSources({
    server,
    config,
    log,
    redirect: replaced.redirect,
    store: hasQuery ? ownStore : undefined,
  });

  let cursorKey: KeyObject | undefined;
  const vault = new Vault({
    site,
    store,
    files,
    now,
    async prepare() {
      await prepare(store);
      const secret = await readMeta(store.reader, "cursorKey");
      if (secret === undefined) throw new Error("The store has no key for cursors.");
      cursorKey = createSecretKey(secret, "hex");
      if (files) await takeInWaiting(host, store);
    },
  });

  const limits = new RateLimits(rates, now);
  const accessOn = (store: Store) => ({
    accounts: new Accounts({ store, policy, site, limits, now }),
    tokens: new Tokens({ store, server, site, log, now }),
    clients: new Clients({ store, policy, site, log, now }),
    switches: new Switches({ store, policy }),
  });
  const { accounts, tokens, clients, switches } = accessOn(store);
  const sessions = new Sessions({ store, vault, now });

  const recordStore: RecordStore = {
    store,
    server,
    named: new Map(server.records.map((record) => [record.name, record])),
    freelyAdded: freelyAdded(server),
    sources,
    tables: new Tables({ store, server, sources, log }),
    guards: rowGuards,
    now,
    cursorKey() {
      if (cursorKey === undefined) throw lockedError(site);
      return cursorKey;
    },
  };
  const watchers: Watchers = new Set();
  const audit = new AuditLog({ server, site, store, vault, scrub, now, watchers });
  const links = new ConsoleLinks({ store, sessions, isKeptInMemory: catalogue.pipe !== undefined && !site.database });
  const approvals = new Approvals({ store, site, links, audit, key: recordStore.cursorKey, now });
  const calling = {
    config,
    send: traced<Send>(replaced.fetch ?? sender(env)),
    guards: replaced.requestGuards ?? REQUEST_GUARDS,
    log,
    scrub,
  };
  const apis = new Map(
    Object.entries(server.services ?? {}).map(([name, api]) => [name, new Service(name, api, calling)]),
  );
  const services = { recordStore, config, fetch: keepingCredentials(fetch, scrub), apis, log, scrub };
  const ports: Ports = {
    policy,
    ignoredArguments: catalogue.ignoredArguments ?? IGNORED_ARGUMENTS,
    sourceWrites: new Set(
      server.records.flatMap(({ name, table }) =>
        table?.source ? VERBS.slice(1).map((verb): Cell => `${verb}:${name}`) : [],
      ),
    ),
    vault,
    rates: { limit: (key) => limits.take("calls", key, policy.rateLimit) },
    switches,
    store: {
      assertFits: () => assertFits(recordStore),
      begin: (terms) => new Work(recordStore, terms),
      explain: store.dialect.explain,
    },
    audit,
    approvals,
    signing: { key: recordStore.cursorKey, now },
    log,
    scrub,
  };

  const tools = new Map([...server.tools, ...searchTools(server)].map((tool) => [tool.name, openTool(tool, services)]));
  const resources = openResources(server.resources ?? [], tools);

  const host: Host = {
    ...{ server, site, store, rates, vault, log, now, accounts, tokens, clients, switches, sessions, recordStore },
    links,
    approvals,
    audit,
    watchers,
    isShared: replaced.isShared ?? false,
    callers: new Callers({ server, site, tokens, clients, approvalWaitMs, now }),
    pipeline: new Pipeline({ ...ports, ...replaced.ports?.(ports) }, stages),
    tools,
    resources,
    prompts: (server.prompts ?? []).map((prompt) => openPrompt(prompt, resources, services)),
    extensionContext: (flags = site.flags, signal) => extensionContext(host, flags, signal),
    runCommand: (request, signal) =>
      runCommand(host, { ...host, ...accessOn(writingUntil(signal, store)) }, request, signal),
    close() {
      for (const source of sources.values()) source.close();
      closeRates?.();
      return vault.close();
    },
  };
  try {
    await vault.start();
    return host;
  } catch (error) {
    await host.close();
    throw explained(store, error);
  }
}

/** The key of an encrypted store never leaves this process, so its queries run here. */
function storeOpener(kind: Kind, site: Site, files: StoreFiles | undefined): OpenLink {
  const open = kind.opener(site.database ?? storeFile(site.data), true);
  if (!files) return open;
  const own = linkTo(() => files.file("reader"));
  return async (use) => {
    let apart: SourceLink | undefined;
    return {
      get isAlive() {
        return apart?.isAlive ?? true;
      },
      async query(text, values) {
        if (files.key || !files.isOpen) return own.query(text, values);
        apart ??= await open(use);
        return apart.query(text, values);
      },
      close: () => apart?.close(),
    };
  };
}

async function openStorage(
  { catalogue }: ServerDefinition,
  site: Site,
  isShared = false,
): Promise<{ store: Store; rates: RateWindows; files?: StoreFiles; closeRates?(): void }> {
  if (catalogue.pipe) mkdirSync(site.data, { recursive: true, mode: 0o700 });
  // The pipe's token lies in the folder, so a command on a database would change it without the vault's password.
  if (catalogue.pipe && site.database && hasPassword({ data: site.data })) {
    throw new ToolError("conflict", `${site.data} holds an encrypted store. With --database, use another --data.`);
  }
  if (site.database) return openRemote(site.database);
  const files = new StoreFiles(site.data, () => lockedError(site), isShared);
  if (catalogue.pipe) files.sweep();
  return { files, store: sqliteStore(files), ...(isShared ? openRates(site.data) : { rates: memoryWindows() }) };
}
