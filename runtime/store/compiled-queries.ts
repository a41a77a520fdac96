import type { Compilable, CompiledQuery, RawBuilder } from "kysely";
import type { Database } from "./tables.js";

const MOST_KEPT = 500;

/** Stands for one of a query's values while the query is built. */
class Slot {
  constructor(readonly at: number) {}
}

/** A query that calls make again and again, which a database server does well to keep prepared. */
export type Repeated = CompiledQuery & { readonly isRepeated?: boolean };

/** A way past Kysely's queue, for a connection that never has a transaction to wait for. */
interface Shortcut {
  readonly db: Database;
  read(text: string, values: readonly unknown[]): unknown[] | Promise<unknown[]>;
}

/** Building a query takes Kysely longer than running it takes SQLite, so those of every call are built once. */
export class CompiledQueries {
  readonly #kept = new Map<string, Repeated>();
  readonly #shortcut: Shortcut | undefined;

  constructor(shortcut?: Shortcut) {
    this.#shortcut = shortcut;
  }

  /** `shape` must differ whenever the SQL does. `build` gets stand-ins for the values, and may only pass them on. */
  async run<const Values extends readonly unknown[], Row>(
    db: Database,
    shape: string,
    values: Values,
    build: (values: Values) => Compilable<Row> | RawBuilder<Row>,
  ): Promise<Row[]> {
    const query = this.#kept.get(shape) ?? this.#keep(db, shape, build(values.map((_, at) => new Slot(at)) as never));
    const parameters = query.parameters.map((slot) => values[(slot as Slot).at]);
    if (db === this.#shortcut?.db) return this.#shortcut.read(query.sql, parameters) as Row[] | Promise<Row[]>;
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  }

  #keep(db: Database, shape: string, built: Compilable | RawBuilder<unknown>): Repeated {
    const query = { ...built.compile(db), isRepeated: true };
    // One caller's value would otherwise be kept for all the others.
    if (!query.parameters.every((value) => value instanceof Slot)) throw new Error(`${shape} has a value built in.`);
    if (this.#kept.size >= MOST_KEPT) this.#kept.clear();
    this.#kept.set(shape, query);
    return query;
  }
}
