import { holds, onSiblings, testedFields } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { followRows } from "./follow-rows.js";
import { type RowKeys, tidy } from "./form-values.js";
import { itemOf } from "./labels.js";
import { type Digest, isSame, listOf, part, printOf } from "./prints.js";

export type Side = "mine" | "theirs";

/** One value, as the form sent it and as it is stored now. `base` is the print of what the form was opened with. */
interface Versions extends Readonly<Record<Side, unknown>> {
  readonly base: unknown;
}

/** A field on the way to a value, or a row of a list. */
export type Step =
  | { readonly name: string; readonly field: Schema }
  | { readonly at: number; readonly item: Schema; readonly row: unknown };

interface Spot {
  readonly field: Schema;
  readonly steps: readonly Step[];
  readonly isSecret: boolean;
}

/** A value that both sides changed. A row that one of them removed is `undefined` there. */
export interface Clash extends Spot, Readonly<Record<Side, unknown>> {
  /** The name of the control that chooses. */
  readonly name: string;
  /** Each choice's value. It names the stored value that was shown, so a choice does not hold for a later one. */
  readonly choices: Readonly<Record<Side, string>>;
  readonly chosen?: Side;
}

/** A three-way merge of one form into one row. What the form did not change stays exactly as it is stored. */
export class Merge {
  readonly values: Values;
  /** For each of the row's own lists that the form changed, the stored index of each item. */
  readonly origins: Record<string, (number | undefined)[]> = {};
  readonly #clashes = new Map<string, Clash>();

  constructor(
    schema: Schema,
    versions: Versions,
    private readonly sent: { readonly form: Readonly<Record<string, string | undefined>>; readonly keys: RowKeys },
    private readonly digest: Digest,
  ) {
    this.values = this.#object({ field: schema, steps: [], isSecret: false }, versions);
  }

  get clashes(): Clash[] {
    return [...this.#clashes.values()];
  }

  #value(spot: Spot, versions: Versions): unknown {
    const { field } = spot;
    const { base, mine, theirs } = versions;
    if (!this.#differs(field, mine, base)) return theirs;
    if (field.items) return this.#list(spot, versions);
    if (field.properties) return this.#object(spot, versions);
    return this.#differs(field, theirs, base) && !isSame(mine, theirs) ? versions[this.#choose(spot, versions)] : mine;
  }

  #object(spot: Spot, whole: Versions): Values {
    const [mine, theirs] = [whole.mine, whole.theirs].map((side) => (isValues(side) ? side : {})) as [Values, Values];
    const inner = (name: string, field: Schema): [Spot, Versions] => [
      {
        field,
        steps: [...spot.steps, { name, field }],
        isSecret: holds(field.secret, mine) || holds(field.secret, theirs),
      },
      { base: part(whole.base, name), mine: own(mine, name), theirs: own(theirs, name) },
    ];
    const merged = { ...theirs };
    const set = (name: string, value: unknown): void => {
      const typed = own(mine, name);
      // A field that must be there may still be blank.
      const isBlank = value === undefined && spot.field.required?.includes(name) && tidy(typed) === undefined;
      const kept = isBlank ? typed : value;
      // A list or an object that the form emptied is unset, unless the other side put something into it.
      const isEmptied = typed === undefined && kept !== own(theirs, name) && tidy(kept) === undefined;
      if (kept === undefined || isEmptied) delete merged[name];
      else merged[name] = kept;
    };
    for (const [name, field] of fieldsOf(spot.field)) set(name, this.#value(...inner(name, field)));

    // One side typed a secret, and the other changed what made it one. Nobody has yet chosen to show it.
    for (const [name, field] of fieldsOf(spot.field)) {
      const isNewSecret = (side: Values): boolean =>
        holds(field.secret, side) &&
        isSame(own(side, name), own(merged, name)) &&
        this.#differs(field, own(side, name), part(whole.base, name));
      if (!field.secret || holds(field.secret, merged) || ![mine, theirs].some(isNewSecret)) continue;
      for (const tested of testedFields(onSiblings(field.secret, name))) {
        const [there, versions] = inner(tested, own(spot.field.properties, tested) ?? {});
        if (!isSame(versions.mine, versions.theirs)) set(tested, versions[this.#choose(there, versions)]);
      }
    }
    return merged;
  }

  /** A form cannot move a row, so the stored order holds, and what the form added comes last. */
  #list(spot: Spot, whole: Versions): unknown[] {
    const field = itemOf(spot.field);
    const [base, mine, theirs] = [listOf(whole.base), listOf(whole.mine), listOf(whole.theirs)];
    const prints = listOf(printOf(spot.field, theirs, this.digest));
    const moves = followRows(field, base, prints, String(printOf({}, MASK, this.digest)));
    const keys = this.sent.keys.get(mine) ?? [];
    const typed = new Map(mine.map((row, at) => [keys[at], row]));

    const rows = new Map<number | string, unknown>(theirs.entries());
    for (const [at, print] of base.entries()) {
      const now = moves.get(at);
      const versions = { base: print, mine: typed.get(String(at)), theirs: now === undefined ? now : theirs[now] };
      typed.delete(String(at));
      const here = {
        ...spot,
        field,
        steps: [...spot.steps, { at, item: field, row: versions.mine ?? versions.theirs }],
      };
      const row = this.#row(here, versions);
      if (row === undefined) rows.delete(now ?? "");
      else rows.set(now ?? String(at), row);
    }
    for (const [key, row] of typed) rows.set(String(key), row);

    const [step, deeper] = spot.steps;
    if (step && "name" in step && !deeper) {
      this.origins[step.name] = [...rows.keys()].map((key) => (typeof key === "number" ? key : undefined));
    }
    return [...rows.values()];
  }

  #row(spot: Spot, versions: Versions): unknown {
    const { base, mine, theirs } = versions;
    if (mine !== undefined && theirs !== undefined) return this.#value(spot, versions);
    const left = mine ?? theirs;
    return left !== undefined && this.#differs(spot.field, left, base)
      ? versions[this.#choose(spot, versions)]
      : undefined;
  }

  #differs(field: Schema, value: unknown, base: unknown): boolean {
    return !isSame(printOf(field, value, this.digest), base);
  }

  #choose(spot: Spot, { mine, theirs }: Versions): Side {
    const name = ["_choice", ...spot.steps.map((step) => ("name" in step ? step.name : step.at))].join(".");
    const shown = this.digest(JSON.stringify([theirs]));
    const choices = { mine: `mine ${shown}`, theirs: `theirs ${shown}` };
    const chosen = (["mine", "theirs"] as const).find((side) => choices[side] === this.sent.form[name]);
    this.#clashes.set(name, { ...spot, name, mine, theirs, choices, chosen });
    return chosen ?? "theirs";
  }
}
