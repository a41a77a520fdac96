import type { QueryResult } from "kysely";
import type pg from "pg";
import type { Values } from "../../schema/schema.js";

const MOST_PREPARED = 200;
/** Such a literal gets its value when the statement is parsed, and a prepared one would keep it for good. */
const NAMES_THE_PRESENT = /'[^']{0,20}\b(now|today|tomorrow|yesterday)\b/i;

export interface Statement {
  readonly text: string;
  readonly values?: readonly unknown[];
  /** It will be sent again, so it is worth preparing. */
  readonly isRepeated?: boolean;
}

type Parser = (text: string) => unknown;

/** A statement as the server has it. One without a name lasts only until the next. */
interface Parsed {
  readonly name: string;
  columns?: readonly { readonly name: string; readonly parse: Parser }[];
}

/** Sends a connection's statements several at a time: in one round trip, and outside a transaction as one of their own. */
export class Exchanges {
  readonly #prepared = new Map<string, Parsed>();
  /** Names that the server may have, and that are no longer used. */
  readonly #dropped: string[] = [];
  #named = 0;
  #isDirect: boolean | undefined;

  constructor(
    private readonly client: pg.ClientBase,
    private readonly parserOf: (typeId: number) => Parser,
  ) {}

  async send(statements: readonly Statement[]): Promise<QueryResult<Values>[]> {
    if (statements.some(({ isRepeated }) => isRepeated)) this.#isDirect ??= await this.#askIfDirect();
    const wasPrepared = statements.some(({ text }) => this.#prepared.has(text));
    return this.#exchange(statements).catch((error) => {
      for (const { text } of statements) this.#drop(text);
      // A change of its tables can leave a prepared statement unfit, where its text would still do.
      if (!wasPrepared || !/^(0A|26|42)/.test(error.code)) throw error;
      return this.#exchange(statements).catch(() => Promise.reject(error));
    });
  }

  /** A pooler makes up the process that it names, and would hand a prepared statement on to someone else. */
  async #askIfDirect(): Promise<boolean> {
    const [result] = await this.#exchange([{ text: "select pg_backend_pid() as id" }]);
    return Number(result?.rows[0]?.id) === (this.client as { processID?: number }).processID;
  }

  #drop(text: string): void {
    const parsed = this.#prepared.get(text);
    if (parsed && this.#prepared.delete(text)) this.#dropped.push(parsed.name);
  }

  #prepare({ text, isRepeated }: Statement): Parsed {
    if (!isRepeated || !this.#isDirect || NAMES_THE_PRESENT.test(text)) return { name: "" };
    if (this.#prepared.size === MOST_PREPARED) this.#drop(this.#prepared.keys().next().value as string);
    const parsed = { name: `tw${++this.#named}` };
    this.#prepared.set(text, parsed);
    return parsed;
  }

  #exchange(statements: readonly Statement[]): Promise<QueryResult<Values>[]> {
    const [sent, results] = [[] as Parsed[], [] as QueryResult<Values>[]];
    let rows: Values[] = [];
    const submit = (connection: pg.Connection): void => {
      connection.stream.cork();
      for (const name of this.#dropped.splice(0)) connection.close({ type: "S", name }, true);
      for (const [at, statement] of statements.entries()) {
        const { text, values = [] } = statement;
        const known = statements[at - 1]?.text === text ? sent[at - 1] : this.#prepared.get(text);
        const parsed = known ?? this.#prepare(statement);
        if (!known) connection.parse({ name: parsed.name, text, types: [] }, true);
        connection.bind(
          {
            statement: parsed.name,
            values: values.map((value) => (value === null || value === undefined ? null : String(value))),
          },
          true,
        );
        if (!known) connection.describe({ type: "P" }, true);
        connection.execute({}, true);
        sent.push(parsed);
      }
      connection.sync();
      connection.stream.uncork();
    };
    const complete = ({ text = "" } = {}): void => {
      results.push({ rows, numAffectedRows: BigInt(Number(text.slice(text.lastIndexOf(" "))) || 0) });
      rows = [];
    };
    return new Promise((resolve, reject) => {
      const exchange = {
        submit,
        handleRowDescription: ({ fields }: { fields: pg.FieldDef[] }) => {
          (sent[results.length] as Parsed).columns = fields.map(({ name, dataTypeID }) => ({
            name,
            parse: this.parserOf(dataTypeID),
          }));
        },
        handleDataRow({ fields }: { fields: (string | null)[] }) {
          const row: Values = {};
          sent[results.length]?.columns?.forEach(({ name, parse }, at) => {
            const text = fields[at] as string | null;
            row[name] = text === null ? null : parse(text);
          });
          rows.push(row);
        },
        handleCommandComplete: complete,
        handleEmptyQuery: () => complete(),
        handleReadyForQuery: () => resolve(results),
        handleError: reject,
      };
      this.client.query(exchange);
    });
  }
}
