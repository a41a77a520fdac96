import type { FoundEntry } from "../access/audit/find-entries.js";
import { readEntries } from "../access/audit/find-entries.js";
import { ToolError } from "../base/tool-error.js";
import type { Dialogue } from "../core/request.js";
import type { HandlerContext } from "../definition/handler.js";
import type { Cell } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import { isValues, own, type Values } from "../schema/schema.js";
import { Crash, demand } from "./mismatch.js";
import type { Viewer } from "./oracle/rules.js";
import { bindingRules } from "./oracle/rules.js";
import { meant } from "./oracle/view.js";
import { shownValue } from "./report/shown-value.js";
import type { Channel } from "./rig/channels.js";
import { type Actor, accountOf } from "./rig/owner.js";
import type { Rig } from "./rig/rig.js";
import { changedRows, erase, lostFromViews, overwrite, type RawRow, readRows, rowKey, undo } from "./rig/rows.js";
import type { Controls } from "./rig/stand-in.js";
import type { WireResult } from "./rig/wires.js";
import { fittingOf, givenClaims } from "./steps/claims.js";
import { resolved } from "./steps/late.js";
import type { Step } from "./steps/steps.js";
import type { Tested } from "./tested.js";
import { has, isWriting, type TestedTool } from "./tested.js";

/** A step that is ready to be sent: its caller is arranged, and its arguments are plain. */
export interface Attempt extends Viewer {
  readonly tool: TestedTool;
  readonly actor: Actor;
  readonly channel: Channel;
  readonly token: string;
  readonly dialogue?: Dialogue;
  readonly time: string;
  readonly usable: readonly Cell[];
  /** What is sent. */
  readonly args: Values;
  /** What that means. */
  readonly input: Values;
  readonly before: readonly RawRow[];
}

export interface ToolReply {
  /** `ok`, a failure's code, or `unknown_tool`. */
  readonly code: string;
  readonly text: string;
  readonly result?: Values;
  readonly answer?: WireResult;
}

export interface Observed extends Attempt {
  readonly reply: ToolReply;
  readonly after: readonly RawRow[];
  readonly handled: Controls["handled"];
  readonly log: readonly string[];
}

export interface Tally {
  allowed: number;
  refused: number;
  /** What the trials have met, which shows whether a property held only because nothing happened. */
  readonly seen: Set<string>;
}

/** One run of a property. It starts from the planted rows, and leaves them as they were. */
export class Trial {
  /** The calls so far, and what was done between them. */
  readonly story: (Attempt | string)[] = [];
  rows: readonly RawRow[];

  constructor(
    readonly rig: Rig,
    readonly channel: Channel,
    private readonly tally: Tally,
  ) {
    this.rows = rig.planted;
  }

  async prepare({ tool, actor, args, isLoose, isAtOnce }: Step, channel: Channel = this.channel): Promise<Attempt> {
    const { owner, canaries, clock, tested, wires } = this.rig;
    if (!isAtOnce) clock.advance(1);
    const given = givenClaims(tested, actor.standing ?? actor.seat, this.rig.planted);
    const token = await owner.arrange(channel.transport, actor, given);
    // Connecting is done now, so that it is no part of what the call is held to.
    if (channel.wire) await wires.client({ channel, seat: actor.seat, token });
    const viewer = this.viewer(actor, channel);
    const type = tool.isMixed && isValues(args) ? args.type : undefined;
    const plain = resolved(args, { ...viewer, rows: this.rows, canaries, type }) as Values;
    // A cell counts only while no switch that guards it is off.
    const shut = actor.off?.flatMap((name) => tested.switches[name] ?? []) ?? [];
    const usable = (actor.cells ?? tested.roles.get(actor.role) ?? []).filter((cell) => !shut.includes(cell));
    const [sent, input] = [isLoose ? spelledOut(tool, plain) : plain, meant(tool.input, plain)];
    const time = clock.now().toISOString();
    return { ...viewer, tool, actor, channel, token, time, usable, args: sent, input, before: this.rows };
  }

  viewer({ seat, role, standing = seat }: Actor, { transport }: Channel = this.channel): Viewer {
    const { tested, planted } = this.rig;
    const claims = fittingOf(tested, givenClaims(tested, standing, planted));
    return { account: accountOf(transport, seat), claims, rules: bindingRules(tested.rules, role) };
  }

  /** Gives a row these values behind the server's back, and returns it as it then is. */
  async overwrite(row: RawRow, values: Values): Promise<RawRow> {
    await overwrite(this.rig, row, values);
    this.story.push(`The ${row.record.name} ${row.id} is given ${shownValue(values)}.`);
    this.rows = await readRows(this.rig, alongWith(this.rig.tested, [row.record]), this.rows);
    return this.rows.find((each) => rowKey(each) === rowKey(row)) ?? row;
  }

  /** Deletes these rows behind the server's back. */
  async erase(rows: readonly RawRow[], told: string): Promise<void> {
    for (const row of rows) await erase(this.rig, row);
    this.story.push(told);
    this.rows = await readRows(
      this.rig,
      alongWith(
        this.rig.tested,
        rows.map(({ record }) => record),
      ),
      this.rows,
    );
  }

  async send(call: Attempt): Promise<Observed> {
    const { host, wires, controls, clock, log } = this.rig;
    const { tool, channel, actor, token, dialogue } = call;
    const before = this.rows;
    controls.handled = undefined;
    log.length = 0;
    this.story.push(call);
    const reply = replyOf(await wires.call({ channel, seat: actor.seat, token, dialogue }, tool.name, call.args));
    this.count(reply.code === "ok");
    if (reply.code === "ok") this.saw(`a result of ${tool.name}`);
    if (isWriting(tool) && host.vault.isOpen())
      this.rows = await readRows(this.rig, touchedBy(this.rig.tested, tool), before);

    const time = clock.now().toISOString();
    const outcome = { ...call, before, reply, after: this.rows, time, handled: controls.handled, log: [...log] };
    this.story[this.story.length - 1] = outcome;
    const isBroken = reply.code === "internal" || (reply.code === "unavailable" && reply.text.includes("time limit"));
    if (isBroken && reply.code !== controls.code)
      throw new Crash("a result, or a refusal that the spec allows", reply.text);
    return outcome;
  }

  async call(step: Step, channel?: Channel): Promise<Observed> {
    return this.send(await this.prepare(step, channel));
  }

  /** Makes a hand-written tool's call with `look` in place of its handler, and gives what that saw. */
  async probe<Seen>(step: Step, look: (context: HandlerContext<Values>) => Seen): Promise<Awaited<Seen>> {
    let seen: Awaited<Seen> | undefined;
    this.rig.controls.handler = async (_, context) => {
      seen = await look(context);
      throw new ToolError("conflict", "The suite stands in for the handler.");
    };
    const { reply } = await this.call({ ...step, isAtOnce: false });
    demand(seen !== undefined, "that the call reaches its handler", reply.text);
    return seen;
  }

  /** Starts the story anew, where the calls so far have no bearing on the next. */
  retell(...lines: string[]): void {
    this.story.splice(0, this.story.length, ...lines);
  }

  /** The audit entries since the clock last moved. */
  async audited(): Promise<FoundEntry[]> {
    const now = this.rig.clock.now().toISOString();
    return (await readEntries(this.rig.host.store, 3)).filter(({ time }) => time === now);
  }

  count(isAllowed: boolean): void {
    this.tally[isAllowed ? "allowed" : "refused"]++;
    this.saw(isAllowed ? AN_ALLOWED_CALL : A_REFUSED_CALL);
  }

  saw(what: string): void {
    this.tally.seen.add(what);
  }

  async reset(): Promise<void> {
    const { planted, controls } = this.rig;
    for (const name of Object.keys(controls)) if (name !== "recast") Reflect.deleteProperty(controls, name);
    this.rig.service.misbehave = undefined;
    this.rig.service.requests.length = 0;
    await undo(this.rig, [...changedRows(planted, this.rows), ...lostFromViews(planted, this.rows)]);
    this.rows = planted;
  }
}

export const AN_ALLOWED_CALL = "an allowed call";
export const A_REFUSED_CALL = "a refused call";

export function replyOf(answer: WireResult | undefined): ToolReply {
  if (!answer) return { code: "unknown_tool", text: "There is no such tool." };
  if (answer.resultType === "input_required") return { code: "input_required", text: JSON.stringify(answer), answer };
  const [first, ...others] = answer.content;
  const text = first?.type === "text" && others.length === 0 ? first.text : JSON.stringify(answer.content);
  const code = answer.isError ? (text.split(":", 1)[0] ?? "") : "ok";
  return { code, text, result: answer.structuredContent as Values | undefined, answer };
}

/** Adds the records that a write to these may change too: those of the same table, or of a `testSchema`. */
function alongWith({ records, sources }: Tested, written: readonly RecordDefinition[]): RecordDefinition[] {
  const isNear = ({ table: a }: RecordDefinition, { table: b }: RecordDefinition): unknown =>
    a && b && a.source === b.source && (a.name === b.name || sources[a.source ?? ""]?.testSchema);
  return records.filter((record) => written.some((each) => each === record || isNear(each, record)));
}

function touchedBy(tested: Tested, tool: TestedTool): RecordDefinition[] {
  const deletes = tool.needs.some((cell) => cell.startsWith("delete:"));
  const isTouched = (record: RecordDefinition): boolean =>
    tool.records.includes(record) || (deletes && has(record.fields, "onDelete"));
  return alongWith(tested, tested.records.filter(isTouched));
}

function spelledOut({ input }: TestedTool, args: Values): Values {
  const entries = Object.entries(args).map(([name, value]) => {
    const { type = "string" } = own(input.properties, name) ?? {};
    return [name, type === "string" || typeof value === "string" ? value : JSON.stringify(value)];
  });
  return Object.fromEntries(entries);
}
