import { handler } from "./handler.js";
import { list, search } from "./list.js";
import { read } from "./read.js";
import { create, remove, update } from "./write.js";

const builtIn = new WeakSet<object>();

function noted<Options extends unknown[], Handler extends object>(verb: (...options: Options) => Handler): typeof verb {
  return (...options) => {
    const made = verb(...options);
    builtIn.add(made);
    return made;
  };
}

/** A handler for each verb of the spec. Generated code only names one, so fixing it regenerates nothing. */
export const verbs = {
  create: noted(create),
  update: noted(update),
  delete: noted(remove),
  read: noted(read),
  list: noted(list),
  search: noted(search),
  handler,
} as const;

/** Whether a tool's handler is one of the spec's verbs, whose only rules are the tool's cells and fields. */
export function isVerb(handler: object): boolean {
  return builtIn.has(handler);
}
