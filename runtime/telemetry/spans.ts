import { AsyncLocalStorage } from "node:async_hooks";
import { createRequire } from "node:module";
import type * as OpenTelemetry from "@opentelemetry/api";

const require = createRequire(import.meta.url);

/** Where OpenTelemetry's API keeps the provider that an app, or `serve`, has registered. */
const REGISTERED = Symbol.for("opentelemetry.js.api.1");
const TRACEPARENT = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})/;

/** The caller's trace, as W3C Trace Context spells it. */
export interface TraceContext {
  readonly traceparent?: unknown;
  readonly tracestate?: unknown;
}

type Attributes = OpenTelemetry.Attributes;

/** An app need not have a context manager, so the request's span is kept here too. */
const current = new AsyncLocalStorage<OpenTelemetry.Span>();
let api: typeof OpenTelemetry | undefined;

/** Until there is a provider, nothing is loaded and nothing is kept. */
export function isTracing(): boolean {
  return (globalThis as { [REGISTERED]?: { trace?: unknown } })[REGISTERED]?.trace !== undefined;
}

function loaded(): typeof OpenTelemetry {
  api ??= require("@opentelemetry/api") as typeof OpenTelemetry;
  return api;
}

/** Runs a request in a span of its own, under the first of `sent` that names a trace. */
export async function inRequestSpan<T>(
  name: string,
  attributes: Attributes,
  sent: readonly TraceContext[],
  run: () => Promise<T>,
): Promise<T> {
  const { trace, context, createTraceState, isSpanContextValid, SpanKind } = loaded();
  const parents = sent.map(({ traceparent, tracestate }) => {
    const [, traceId = "", spanId = "", flags = ""] =
      TRACEPARENT.exec(typeof traceparent === "string" ? traceparent : "") ?? [];
    const traceState = typeof tracestate === "string" ? createTraceState(tracestate) : undefined;
    return { traceId, spanId, traceFlags: Number.parseInt(flags, 16), traceState, isRemote: true };
  });
  const parent = parents.find(isSpanContextValid);
  const above = parent ? trace.setSpanContext(context.active(), parent) : context.active();
  const span = trace.getTracer("toolwright").startSpan(name, { kind: SpanKind.SERVER, attributes }, above);
  try {
    return await context.with(trace.setSpan(above, span), () => current.run(span, run));
  } finally {
    span.end();
  }
}

/** Adds to the request's span, if it has one. With `error.type`, the span has failed. */
export function noteOnSpan(attributes: Attributes, span: OpenTelemetry.Span | undefined = current.getStore()): void {
  span?.setAttributes(attributes);
  if (attributes["error.type"] !== undefined) span?.setStatus({ code: loaded().SpanStatusCode.ERROR });
}

/** An error's message may quote a value, so only its kind is kept. */
function inChildSpan<T>(
  parent: OpenTelemetry.Span,
  name: string,
  attributes: Attributes,
  run: (span: OpenTelemetry.Span) => T,
): T {
  const { trace, context, SpanKind } = loaded();
  const span = trace
    .getTracer("toolwright")
    .startSpan(name, { kind: SpanKind.CLIENT, attributes }, trace.setSpan(context.active(), parent));
  const fail = (error: unknown): void => {
    noteOnSpan({ "error.type": (error as Error | undefined)?.name ?? "_OTHER" }, span);
    span.end();
  };
  try {
    const result = run(span);
    if (result instanceof Promise) result.then(() => span.end(), fail);
    else span.end();
    return result;
  } catch (error) {
    fail(error);
    throw error;
  }
}

/** Of a statement, a span has only its first word. */
export function inQuerySpan<T>(system: string, statement: string, run: () => T): T {
  const parent = current.getStore();
  if (!parent) return run();
  const operation = (/\w+/.exec(statement)?.[0] ?? "").toUpperCase().replace("WITH", "SELECT");
  return inChildSpan(
    parent,
    operation,
    { "db.system.name": system.replace("postgres", "postgresql"), "db.operation.name": operation },
    run,
  );
}

/** Gives each request a span, and carries the trace on. A path and a query hold arguments, so neither is kept. */
export function traced<Send extends (input: never, init: never) => Promise<{ readonly status: number }>>(
  untraced: Send,
): Send {
  const send = untraced as unknown as typeof fetch;
  const sendTraced: typeof fetch = (input, init) => {
    const parent = current.getStore();
    if (!parent) return send(input, init);
    const given = input instanceof Request ? input : undefined;
    const [method, { hostname }] = [init?.method ?? given?.method ?? "GET", new URL(given?.url ?? (input as string))];
    return inChildSpan(parent, method, { "http.request.method": method, "server.address": hostname }, async (span) => {
      const [{ traceId, spanId, traceFlags, traceState }, headers] = [
        span.spanContext(),
        new Headers(init?.headers ?? given?.headers),
      ];
      headers.set("traceparent", `00-${traceId}-${spanId}-0${traceFlags & 1}`);
      if (traceState?.serialize()) headers.set("tracestate", traceState.serialize());
      const response = await send(input, { ...init, headers: Object.fromEntries(headers) });
      noteOnSpan(
        {
          "http.response.status_code": response.status,
          ...(response.status >= 400 && { "error.type": `${response.status}` }),
        },
        span,
      );
      return response;
    });
  };
  return sendTraced as unknown as Send;
}
