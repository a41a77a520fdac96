import type { Cell } from "../definition/policy.js";
import type { Host } from "../host/host.js";
import { own } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";

export interface Switch {
  readonly name: string;
  readonly guards: readonly Cell[];
  readonly isOn: boolean;
}

export async function switchStates({ server, store }: Host): Promise<Switch[]> {
  const switches = Object.entries(server.policy.switches);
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

export async function setSwitch({ server, store }: Host, name: string, isOn: boolean): Promise<void> {
  if (!own(server.policy.switches, name)) {
    const known = Object.keys(server.policy.switches).join(", ") || "none";
    throw new ToolError("not_found", `There is no switch ${name}. This server's switches: ${known}.`);
  }
  await store.writer.transaction().execute(async (db) => {
    await db.deleteFrom("tw_switches").where("name", "=", name).execute();
    await db
      .insertInto("tw_switches")
      .values({ name, isOn: Number(isOn) })
      .execute();
  });
}
