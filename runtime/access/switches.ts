import { ToolError } from "../base/tool-error.js";
import type { Cell, Policy } from "../definition/policy.js";
import { own } from "../schema/schema.js";
import type { Store } from "../store/store.js";

export interface Switch {
  readonly name: string;
  readonly guards: readonly Cell[];
  readonly isOn: boolean;
}

export class Switches {
  constructor(private readonly parts: { store: Store; policy: Policy }) {}

  async states(): Promise<Switch[]> {
    const { store, policy } = this.parts;
    const switches = Object.entries(policy.switches);
    if (switches.length === 0) return [];
    const rows = await store.shared.read("switches", () =>
      store.queries.run(store.reader, "switches", [], () => store.reader.selectFrom("tw_switches").selectAll()),
    );
    return switches.map(([name, { guards, default: byDefault }]) => ({
      name,
      guards,
      isOn: Boolean(rows.find((row) => row.name === name)?.isOn ?? byDefault),
    }));
  }

  async off(): Promise<string[]> {
    return (await this.states()).filter(({ isOn }) => !isOn).map(({ name }) => name);
  }

  async set(name: string, isOn: boolean): Promise<void> {
    const { store, policy } = this.parts;
    if (!own(policy.switches, name)) {
      const known = Object.keys(policy.switches).join(", ") || "none";
      throw new ToolError("not_found", `There is no switch ${name}. This server's switches: ${known}.`);
    }
    const row = { name, isOn: Number(isOn) };
    await store.writer.transaction().execute(async (db) => {
      await db.deleteFrom("tw_switches").where("name", "=", name).execute();
      await db.insertInto("tw_switches").values(row).execute();
    });
  }
}
