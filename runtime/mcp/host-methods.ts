import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Blank } from "../actions/complete.js";
import { completing } from "../actions/complete.js";
import type { OpenPrompt } from "../actions/open-prompt.js";
import type { OpenResource } from "../actions/open-resource.js";
import { ToolError } from "../base/tool-error.js";
import type { Caller } from "../core/caller.js";
import { obstaclesTo } from "../core/obstacles.js";
import { Question } from "../core/question.js";
import type { Line, Outcome } from "../core/request.js";
import { filledIn, resourceAt } from "../policy/templates.js";
import type { Values } from "../schema/schema.js";
import { fieldsOf, isValues, own, pick } from "../schema/schema.js";
import { inputRequired } from "./elicitation.js";
import type { Rejected } from "./json-rpc.js";
import { CODES } from "./json-rpc.js";
import { missing, promptMessages, readResource } from "./read-resource.js";
import { errorOf } from "./refusals.js";
import type { Served } from "./served.js";

/** A request that only the host can answer, since the answer depends on who asks. */
export interface HostRequest {
  readonly method: string;
  readonly params: Values;
}

export type HostReply = { readonly result: Values } | InputRequiredResult | Rejected;

type HostMethod = (served: Served, caller: Caller, params: Values, line: Line) => Promise<HostReply>;

const isTemplate = ({ uri }: OpenResource): boolean => uri.includes("{");
const malformed = (message: string): Rejected => ({ error: { code: CODES.invalidParams, message } });

const HOST_METHODS: Readonly<Record<string, HostMethod>> = {
  async "resources/list"(served, caller) {
    const usable = await usableOf(served, caller, served.resources);
    const resources = usable.filter((each) => !isTemplate(each)).map((each) => ({ uri: each.uri, ...described(each) }));
    return { result: { resources } };
  },

  async "resources/templates/list"(served, caller) {
    const usable = await usableOf(served, caller, served.resources);
    const resourceTemplates = usable.filter(isTemplate).map((each) => ({ uriTemplate: each.uri, ...described(each) }));
    return { result: { resourceTemplates } };
  },

  async "resources/read"(served, caller, { uri }, line) {
    if (typeof uri !== "string") return malformed("resources/read needs a uri.");
    const contents = await readResource(served, caller, uri, line);
    if (!(contents instanceof ToolError)) return { result: { contents } };
    return refused(contents, contents.code === "not_found" ? { uri } : undefined);
  },

  async "prompts/list"(served, caller) {
    const usable = await usableOf(served, caller, served.prompts);
    return { result: { prompts: usable.map((each) => ({ ...described(each), arguments: argumentsOf(each) })) } };
  },

  async "prompts/get"(served, caller, { name, arguments: sent }, line) {
    const args = sent ?? {};
    if (typeof name !== "string" || !isValues(args))
      return malformed("prompts/get needs a name, and arguments that are an object.");
    const prompt = served.prompts.find((each) => each.name === name);
    const messages = await promptMessages(served, caller, prompt?.operation ?? missing("prompt", name), args, line);
    return messages instanceof ToolError
      ? refused(messages)
      : { result: { description: prompt?.description, messages } };
  },

  async "completion/complete"(served, caller, { ref, argument, context }, { cancellation }) {
    if (
      !isValues(ref) ||
      !isValues(argument) ||
      typeof argument.name !== "string" ||
      typeof argument.value !== "string"
    )
      return malformed("completion/complete needs a ref, and an argument with a name and a value.");
    const target = referredTo(served, ref);
    const others = isValues(context) && isValues(context.arguments) ? context.arguments : {};
    if (Object.values(others).some((value) => isValues(value) || Array.isArray(value)))
      return malformed("Each of context.arguments is text.");
    const blank = target && { operation: target.operation, argument: argument.name, others };
    const operation = blank
      ? completing(
          served.recordStore,
          argument.value,
          blank,
          "embedded" in target ? passedOn(target, blank) : undefined,
        )
      : missing(ref.type === "ref/prompt" ? "prompt" : "resource", "");
    const completion = await served.pipeline.call<unknown>(caller, operation, {}, { cancellation });
    return completion instanceof ToolError ? refused(completion) : { result: { completion } };
  },
};

export async function answerInHost(
  served: Served,
  caller: Outcome<Caller>,
  { method, params }: HostRequest,
  line: Line = {},
): Promise<HostReply> {
  if (caller instanceof ToolError) return errorOf(caller);
  const answer = own(HOST_METHODS, method);
  return answer
    ? answer(served, caller, params, line)
    : { error: { code: CODES.methodNotFound, message: "Method not found" } };
}

/** For the audit entry of a request that was not admitted. A URI may hold anything, so none is written. */
export function auditedName({ resources, prompts }: Served, { method, params: { name, uri } }: HostRequest): string {
  if (method === "prompts/get") return prompts.find((each) => each.name === name)?.operation.name ?? "";
  const found = method === "resources/read" && typeof uri === "string" ? resourceAt(resources, uri) : undefined;
  return found?.resource.operation.auditedAs ?? "";
}

const refused = (refusal: ToolError, data?: unknown): HostReply =>
  refusal instanceof Question ? inputRequired(refusal) : errorOf(refusal, data);

async function usableOf<Each extends OpenResource | OpenPrompt>(
  { server, pipeline }: Served,
  caller: Caller,
  all: readonly Each[],
): Promise<Each[]> {
  const grants = await pipeline.grantsOf(caller);
  const isOpen = (each: OpenResource | OpenPrompt): boolean =>
    !obstaclesTo(server.policy, each.operation, undefined, grants) &&
    (!("embedded" in each) || each.embedded.every(({ resource }) => isOpen(resource)));
  return all.filter(isOpen);
}

const described = (each: OpenResource | OpenPrompt): Values =>
  pick({ ...each }, ["name", "title", "description", "mimeType"]);

/** The protocol gives an argument no schema, so its choices are told in words. */
function argumentsOf({ input }: OpenPrompt): Values[] {
  return fieldsOf(input).map(([name, field]) => ({
    name,
    description:
      [field.description, field.enum && `One of: ${field.enum.join(", ")}.`].filter(Boolean).join(" ") || undefined,
    required: field.default === undefined && input.required?.includes(name) === true,
  }));
}

function referredTo(
  { resources, prompts }: Served,
  { type, name, uri }: Values,
): OpenResource | OpenPrompt | undefined {
  if (type === "ref/prompt") return prompts.find((each) => each.name === name);
  return type === "ref/resource" ? resources.find((each) => each.uri === uri) : undefined;
}

/** The argument of one of the prompt's resources that this argument of the prompt becomes. */
function passedOn({ embedded }: OpenPrompt, { argument, others }: Blank): Blank | undefined {
  for (const { resource, variables } of embedded) {
    const entries = Object.entries(variables);
    const [name] = entries.find(([, written]) => written === `{${argument}}`) ?? [];
    if (name === undefined) continue;
    const known = entries.map(([each, written]) => [each, filledIn(written, (key) => String(own(others, key) ?? ""))]);
    const given = Object.fromEntries(known.filter(([, value]) => value !== ""));
    return { operation: resource.operation, argument: name, others: given };
  }
  return undefined;
}
