import { ToolError } from "../base/tool-error.js";
import { responder } from "../core/inquiry.js";
import { withoutSecrets } from "../core/trace.js";
import type { AskedFields, AskOptions } from "../definition/ask.js";
import type { HandlerContext } from "../definition/handler.js";
import type { Values } from "../schema/schema.js";
import { shorten } from "../text/code-points.js";
import type { ActionCall } from "./action.js";
import { filledForm, formSchema } from "./form.js";
import { outside } from "./stray-errors.js";

const LONGEST_NOTE = 1000;

/** The part of a handler's context that speaks to the client. `hasCommitted` says whether a write already stands. */
export function clientContext(
  { call, services }: ActionCall,
  hasCommitted: () => boolean,
): Pick<HandlerContext<object>, "progress" | "ask"> {
  const { trace, cancellation, onProgress } = call;
  let respond = services.respond;
  let count = 0;

  const ask = async (text: string, fields: AskedFields, { key }: AskOptions = {}): Promise<Values> => {
    if (typeof text !== "string") throw new TypeError("context.ask takes a message and a map of fields");
    if (hasCommitted()) throw new Error("context.ask came after a write of an external tool, which cannot be undone");
    const schema = formSchema(fields);
    respond ??= responder(call);
    count++;
    const { action, content } = respond({ key: key ?? `ask-${count}`, isNamed: key !== undefined, text, schema });
    if (action !== "accept") throw new ToolError("forbidden", "The user did not answer the question.");
    return filledForm(schema, content as Values);
  };

  return {
    progress(done, total, message) {
      if (!Number.isFinite(done) || !Number.isFinite(total ?? 0))
        throw new TypeError("context.progress takes finite numbers");
      if (!onProgress || cancellation.isCancelled) return;
      const safe = message ? withoutSecrets(String(message), services.scrub, trace.sentSecrets) : undefined;
      outside(() =>
        onProgress({ progress: done, total: total ?? undefined, message: safe && shorten(safe, LONGEST_NOTE) }),
      );
    },
    ask(text, fields, options) {
      const answer = outside(() => ask(text, fields, options));
      // A handler that forgets an `await` must not end the process with an unhandled rejection.
      answer.catch(() => undefined);
      return answer as never;
    },
  };
}
