import { AsyncLocalStorage } from "node:async_hooks";
import fc from "fast-check";
import type { Schema, Values } from "../../schema/schema.js";
import { isValues, own } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";
import { validValues } from "../inputs/valid-values.js";
import type { Tested, TestedTool } from "../tested.js";
import type { Canaries } from "./canaries.js";

const SAMPLES = 3;
const LONGEST_SAMPLE = 200;

/** The services of a spec, made from what its tools say of their replies. No request leaves this process. */
export class FakeService {
  /** What it has been sent since this was last emptied, but for requests for a token. */
  readonly requests: { readonly url: URL; readonly init: RequestInit }[] = [];
  /** The access token that it hands out. */
  readonly token = "q7e1b94c02d5f";
  /** Set while a trial has it misbehave. It gets the request, and the reply that it would have given. */
  misbehave: ((request: { url: URL; init: RequestInit }, usual: unknown) => Response) | undefined;
  readonly #current = new AsyncLocalStorage<TestedTool | undefined>();
  readonly #samples = new Map<TestedTool, unknown[]>();

  constructor(
    private readonly tested: Tested,
    private readonly canaries: Canaries,
    /** Answers the hand-written tools. */
    private readonly other: typeof fetch,
  ) {}

  /** Two tools may send the same request and expect different replies, so it must know whose call it is. */
  during<T>(name: string, run: () => T): T {
    const tool = this.tested.tools.find((each) => each.name === name && each.request);
    return tool ? this.#current.run(tool, run) : run();
  }

  readonly fetch: typeof fetch = async (input, init = {}) => {
    const tool = this.#current.getStore();
    if (!tool) return this.other(input, init);
    if (init.body instanceof URLSearchParams) return Response.json({ access_token: this.token, expires_in: 86_400 });
    const request = { url: new URL(String(input)), init };
    const [count, { paging }] = [this.requests.push(request), tool];
    const isFirst = count === 1;
    const reply = this.#replyOf(tool, request.url.href.length);
    if (this.misbehave) return this.misbehave(request, reply);
    if (paging === "link" && isFirst)
      return Response.json(reply, {
        headers: { link: `<${request.url}${request.url.search ? "&" : "?"}after=2>; rel="next"` },
      });
    return Response.json(
      typeof paging === "object" && "from" in paging && isFirst ? placed(reply, paging.from, "2") : reply,
    );
  };

  #replyOf(tool: TestedTool, seed: number): unknown {
    const { output, pick, paging } = tool;
    if (!output) return placed({}, pick ?? "text", "Done.");
    const { nextCursor: _, ...fields } = output.properties ?? {};
    const values = validValues(
      { ...output, properties: paging ? fields : output.properties },
      ({ field, schema }, usual) => {
        if ((field as Schema).secret) return usual.map(() => this.canaries.mint(schema as Schema, usual));
        const short = (text: string): string =>
          [...text].slice(0, Math.max(LONGEST_SAMPLE, ((field as Schema).clip ?? 0) + 1)).join("");
        return usual.map((value) =>
          typeof value === "string" && fitsText(schema, short(value)) ? short(value) : value,
        );
      },
    );
    const samples = this.#samples.get(tool) ?? fc.sample(values, { seed: 0, numRuns: SAMPLES });
    this.#samples.set(tool, samples);
    const sample = samples[seed % SAMPLES] as Values;
    const isList =
      Object.keys(fields).join() === "items" &&
      Array.isArray(sample.items) &&
      (pick || typeof paging !== "object" || "page" in paging);
    const result = isList ? sample.items : { "not declared": true, ...sample };
    return pick ? placed({}, pick, result) : result;
  }
}

/** A copy of `holder` with the value at a dotted path. */
function placed(holder: unknown, path: string, value: unknown): unknown {
  const [name = "", rest] = path.split(/\.(.*)/s);
  if (Array.isArray(holder)) return holder;
  const object = isValues(holder) ? holder : {};
  return { ...object, [name]: rest === undefined ? value : placed(own(object, name), rest, value) };
}
