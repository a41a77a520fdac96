import type { Static } from "typebox";
import * as Type from "typebox/type";
import type { Auth, ServiceDefinition } from "../../runtime/definition/service.js";
import type { Setting } from "../../runtime/definition/source.js";
import { defined } from "../model/defined.js";
import type { TextForm } from "./building-blocks.js";
import { either, keys, named, PROSE, scalar, text } from "./building-blocks.js";
import { readSetting } from "./source-spec.js";

const SETTING = "a literal or $config.NAME";

export const HEADER_NAME: TextForm = {
  pattern: "^[A-Za-z0-9!#$%&'*+.^_`|~-]+$",
  patternErrorMessage: "the name of a header, such as x-api-version",
};

const AuthSpec = keys("How the server signs in: one of bearer, header, query, basic and clientCredentials.", {
  bearer: text(`A bearer token: ${SETTING}.`),
  header: text("The header that holds value.", HEADER_NAME),
  query: text("The query parameter that holds value.", PROSE),
  value: text(`The key in that header or parameter: ${SETTING}.`),
  basic: keys(
    "HTTP Basic authentication.",
    { user: text(`The user: ${SETTING}.`), password: text(`The password: ${SETTING}.`) },
    ["user", "password"],
  ),
  clientCredentials: keys(
    "OAuth's client credentials grant. The token is fetched, kept and renewed.",
    {
      tokenUrl: text(`The token endpoint: ${SETTING}.`),
      id: text(`The client's id: ${SETTING}.`),
      secret: text(`The client's secret: ${SETTING}.`),
      scope: text(`The scopes to ask for, with spaces between them: ${SETTING}.`),
    },
    ["tokenUrl", "id", "secret"],
  ),
});

export const ServiceSpec = keys(
  "An HTTP API that already exists.",
  {
    url: text(`Its address, whose path is kept: ${SETTING}.`, PROSE),
    auth: AuthSpec,
    headers: named(
      "Headers of every request.",
      HEADER_NAME,
      scalar("A literal, $config.NAME, $account or $claims.NAME."),
    ),
  },
  ["url"],
);
export type ServiceSpec = Static<typeof ServiceSpec>;

export const PagingSpec = either(
  "Adds cursor and nextCursor: link for the Link header, { send, from } for a token in the reply, or { page } for a number.",
  text("", { pattern: "^link$", patternErrorMessage: "link, { send: PARAM, from: PATH } or { page: PARAM }" }),
  keys("", {
    send: text("The parameter that takes the token of a page.", PROSE),
    from: text("The dotted path of the next page's token in the reply.", PROSE),
    page: text("The parameter that takes a page's number, from 1.", PROSE),
  }),
);

export const SendSpec = Type.Unsafe<Readonly<Record<string, unknown>>>({
  type: "object",
  description: "Fixed values, which no argument can replace: literals, $config.NAME, $account and $claims.NAME.",
  additionalProperties: true,
});

export function serviceModel({ url = "", auth, headers }: ServiceSpec): ServiceDefinition {
  const settings = (written: object): object =>
    Object.fromEntries(
      Object.entries(written).map(([key, value]) => [
        key,
        typeof value === "object" ? settings(value) : key === "header" || key === "query" ? value : readSetting(value),
      ]),
    );
  return defined({
    url: readSetting(url) as Setting,
    auth: auth && (settings(auth) as Auth),
    headers: headers && { ...headers },
  });
}
