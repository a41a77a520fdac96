import type { Command } from "toolwright/runtime";
import { everyRow } from "../every-row.js";
import { KINDS, kindOf, MARKS, type Vault } from "../kinds.js";

const TYPE = `<${KINDS.join("|")}>`;

export const ITEM_COMMANDS: readonly Command[] = [
  {
    usage: "groups",
    description: "List the groups that memos can be put in, or add one.",
    lists: true,
    async run(_, context) {
      const rows = [];
      for await (const { id, title } of everyRow(context.records<Vault>(), "group")) rows.push({ id, name: title });
      return { rows: rows.reverse() };
    },
  },
  {
    usage: "groups add <name>",
    description: "Add a group, and print its id.",
    run: async ({ args: [name] }, context) => ({ text: (await context.records<Vault>().create("group", { name })).id }),
  },
  ...Object.entries(MARKS).map(
    ([mark, field]): Command => ({
      usage: `${mark} ${TYPE} <id>`,
      description: `Give an item a ${mark}.`,
      options: [{ flags: "--off", description: `take the ${mark} away` }],
      async run({ args: [type, id = ""], flags: { off } }, context) {
        await context.records<Vault>().update(kindOf(type), id, { [field]: !off });
        return { note: `The ${type} has ${off ? "no" : "a"} ${mark}.` };
      },
    }),
  ),
  {
    usage: "bin",
    description: "List the recycle bin, or restore from it.",
    lists: true,
    async run(_, context) {
      const rows = await context.records<Vault>().bin(KINDS);
      return { rows: rows.map(({ record, id, title, deletedAt }) => ({ type: record, id, title, deletedAt })) };
    },
  },
  {
    usage: `bin restore ${TYPE} <id>`,
    description: "Bring an item back from the recycle bin.",
    async run({ args: [type, id = ""] }, context) {
      await context.records<Vault>().restore(kindOf(type), id);
      return { note: `The ${type} is back.` };
    },
  },
];
