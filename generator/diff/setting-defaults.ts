import type { ServiceDefinition } from "../../runtime/definition/service.js";
import type { Setting } from "../../runtime/definition/source.js";
import { readSupplied } from "../../runtime/policy/requests.js";
import { settingText } from "../language/source-spec.js";
import type { Model, ToolModel } from "../model/model.js";
import { fieldsOf, mapValues } from "../model/schema-tree.js";
import type { RequestOptions } from "../verbs/request.js";

/**
 * The model in which each use of a setting also says the setting's default. A deployment that does not set the variable
 * gets that value, so a new default is as much a change as a new literal.
 */
export function spellingOutDefaults(model: Model): Model {
  const { policy, sources, services, tools } = model;
  const settings = fieldsOf(model.config ?? {});
  const spelt = (setting: Setting): string => {
    const { default: value, secret } = (typeof setting === "object" && settings.get(setting.config)) || {};
    return settingText(setting) + (value === undefined || secret ? "" : ` (by default ${JSON.stringify(value)})`);
  };
  const inSettings = (value: unknown): unknown => (isSetting(value) ? spelt(value) : value);
  const inSupplied = (value: unknown): unknown => {
    const read = typeof value === "string" && readSupplied(value);
    return isSetting(read) ? spelt(read) : value;
  };
  const inService = ({ url, auth, headers }: ServiceDefinition): ServiceDefinition => ({
    url: spelt(url),
    auth: auth && replacing(auth, inSettings),
    headers: headers && replacing(headers, inSupplied),
  });
  const inTool = (tool: ToolModel<Partial<RequestOptions>>): typeof tool => {
    const { request } = tool.action;
    if (!request?.send) return tool;
    return { ...tool, action: { ...tool.action, request: { ...request, send: replacing(request.send, inSupplied) } } };
  };
  const { oauth } = policy;
  return {
    ...model,
    policy: {
      ...policy,
      oauth: oauth && { ...oauth, issuer: spelt(oauth.issuer), audience: oauth.audience && spelt(oauth.audience) },
    },
    sources: sources && mapValues(sources, (source) => ({ ...source, url: spelt(source.url) })),
    services: services && mapValues(services, inService),
    tools: tools.map(inTool),
  };
}

function isSetting(value: unknown): value is Exclude<Setting, string> {
  return typeof value === "object" && value !== null && "config" in value;
}

/** A copy of plain data, in which `change` has seen each value at any depth. */
function replacing<T extends object>(data: T, change: (value: unknown) => unknown): T {
  return JSON.parse(JSON.stringify(data), (_, value) => change(value));
}
