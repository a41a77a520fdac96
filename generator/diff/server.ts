import { isDeepStrictEqual } from "node:util";
import type { Catalogue } from "../../runtime/definition/catalogue.js";
import { allOf } from "../diagnostics/wording.js";
import { IGNORED_ARGUMENTS, SEARCH_TOOLS } from "../language/server-spec.js";
import { settingText } from "../language/source-spec.js";
import type { Model } from "../model/model.js";
import { fieldsOf, isNeeded } from "../model/schema-tree.js";
import { without } from "../model/without.js";
import { breaking, type DiffFinding, widening } from "./finding.js";
import { oauthChanges } from "./oauth.js";
import { exposures } from "./secrets.js";

/** How clients reach the server, and what it needs in order to start. */
export function serverChanges(before: Model, after: Model): DiffFinding[] {
  const [was, now] = [before.catalogue, after.catalogue];
  return [
    ...moved("server.command", was.command, now.command, " The default data folder moves with it."),
    ...(["http", "pipe"] as const).flatMap((name) => transportChanges(`server.${name}`, was[name], now[name])),
    ...(was.http && now.http ? httpChanges(was.http, now.http) : []),
    ...(was.pipe && now.pipe ? moved("server.pipe.tokenEnv", was.pipe.tokenEnv, now.pipe.tokenEnv) : []),
    ...without(was.ignoredArguments ?? IGNORED_ARGUMENTS, now.ignoredArguments ?? IGNORED_ARGUMENTS).map((name) =>
      breaking("server.ignoredArguments", `${name} is no longer dropped, so a call that has it is refused.`),
    ),
    ...oauthChanges(before.policy, after.policy),
    ...configChanges(before, after),
    ...sourceChanges(before, after),
    ...serviceChanges(before, after),
    ...(now.isSearched && !was.isSearched
      ? [breaking("server.catalogue", "Its tools are no longer listed, and must be found.")]
      : []),
    ...(was.isSearched && !now.isSearched ? [breaking("server.catalogue", `${allOf(SEARCH_TOOLS)} are removed.`)] : []),
  ];
}

type TransportSettings = Catalogue["http" | "pipe"];

function transportChanges(subject: string, was: TransportSettings, now: TransportSettings): DiffFinding[] {
  if (!was) return now ? [widening(subject, "The transport is new.")] : [];
  if (!now) return [breaking(subject, "The transport is removed.")];
  return without(was.protocols, now.protocols).map((revision) => breaking(subject, `It no longer speaks ${revision}.`));
}

function httpChanges(was: NonNullable<Catalogue["http"]>, now: NonNullable<Catalogue["http"]>): DiffFinding[] {
  const origins = "server.http.allowedOrigins";
  return [
    ...moved("server.http.path", was.path, now.path),
    ...(now.maxBodyBytes < was.maxBodyBytes
      ? moved("server.http.maxBodyBytes", was.maxBodyBytes, now.maxBodyBytes)
      : []),
    ...(now.strictAccept && !was.strictAccept
      ? [breaking("server.http.strictAccept", "A request must now accept both JSON and an event stream.")]
      : []),
    ...without(was.allowedOrigins, now.allowedOrigins).map((origin) => breaking(origins, `${origin} is removed.`)),
    ...without(now.allowedOrigins, was.allowedOrigins).map((origin) => widening(origins, `${origin} is added.`)),
  ];
}

function configChanges({ config: was = {} }: Model, { config: now = {} }: Model): DiffFinding[] {
  const needed = (config: typeof was): string[] =>
    [...fieldsOf(config)].flatMap(([name, field]) => (isNeeded(config, name) ? `${field.env}` : []));
  return [
    ...without(needed(now), needed(was)).map((env) =>
      breaking("server.config", `The server now needs ${env} to start.`),
    ),
    ...exposures(was, now).map((message) => widening("server.config", message)),
  ];
}

function sourceChanges({ sources: before = {} }: Model, { sources: after = {} }: Model): DiffFinding[] {
  return Object.entries(after).flatMap(([name, now]) => {
    const [was, subject] = [before[name], `source ${name}`];
    if (!was) return widening(subject, "The source is new.");
    const [from, to] = [was, now].map(({ kind, url }) => `${kind} at ${settingText(url)}`);
    return [
      ...(from === to ? [] : [widening(subject, `It was ${from}, and is now ${to}.`)]),
      ...(was.readOnly && !now.readOnly ? [widening(subject, "It is no longer readOnly.")] : []),
    ];
  });
}

function serviceChanges({ services: before = {} }: Model, { services: after = {} }: Model): DiffFinding[] {
  return Object.entries(after).flatMap(([name, now]) => {
    const [was, subject] = [before[name], `service ${name}`];
    if (!was) return widening(subject, "The service is new.");
    const [from, to] = [settingText(was.url), settingText(now.url)];
    const headers = Object.keys({ ...was.headers, ...now.headers }).filter(
      (header) => was.headers?.[header] !== now.headers?.[header],
    );
    return [
      ...(from === to ? [] : [`It was at ${from}, and its credential now goes to ${to}.`]),
      ...(isDeepStrictEqual(was.auth, now.auth) ? [] : ["The server signs in to it in another way."]),
      ...headers.map((header) => `Its header ${header} has changed.`),
    ].map((message) => widening(subject, message));
  });
}

function moved(subject: string, was: string | number, now: string | number, effect = ""): DiffFinding[] {
  return was === now ? [] : [breaking(subject, `It was ${was}, and is now ${now}.${effect}`)];
}
