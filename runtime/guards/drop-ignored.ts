import { own, type Schema, type Values } from "../schema/schema.js";

/** What some clients put among every tool's arguments. */
const ADDED_BY_CLIENTS = ["wait_for_previous", "toolCallId"];

/** Leaves out the arguments that a client adds of its own, unless the tool has one of that name. */
export function dropIgnored(input: Schema, args: Values, ignored: readonly string[] = ADDED_BY_CLIENTS): Values {
  const dropped = ignored.filter((name) => Object.hasOwn(args, name) && !own(input.properties, name));
  return dropped.length === 0
    ? args
    : Object.fromEntries(Object.entries(args).filter(([name]) => !dropped.includes(name)));
}
