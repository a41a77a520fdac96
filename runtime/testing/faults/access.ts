import { type Cell, VERBS } from "../../definition/policy.js";
import { mapped } from "../oracle/fields.js";
import { ACCOUNTS, findsRows } from "../properties/accounts.js";
import { FAULTY_HANDLERS } from "../properties/faulty-handlers.js";
import { MATRIX } from "../properties/matrix.js";
import { MIXED_LISTS } from "../properties/mixed-lists.js";
import { MODEL } from "../properties/model.js";
import { PAGING } from "../properties/paging.js";
import { hidesRows, QUERIES } from "../properties/queries.js";
import type { Damage } from "../rig/rig.js";
import { has, isListing, type Tested } from "../tested.js";
import { dropping, type Fault, feeding, showing, skipping } from "./fault.js";

const HIDDEN_ROW = /only rows that the caller may see|another account's row|id that never was|not_found; got ok/;

/** Faults in who may call what, and in which rows a call reaches. */
export function accessFaults(tested: Tested): Fault[] {
  const { tools, records, cells, roles, switches, server } = tested;
  const isNeeded = (cell: Cell): boolean => tools.some(({ needs }) => needs.includes(cell));
  const granting = (more: readonly Cell[], stage: "authorize" | "run" = "authorize"): Damage =>
    feeding(stage, ({ grants }) => ({ grants: { ...grants, cells: new Set([...grants.cells, ...more]) } }));
  const columns = VERBS.map((verb) => {
    const column = cells.filter((cell) => cell.startsWith(`${verb}:`));
    return [`${verb} cell ignored`, [column.some(isNeeded), granting(column)]];
  });
  const found = tools.filter(findsRows).flatMap((tool) => tool.records);
  const isOwned = found.some(({ owned }) => owned);
  const ofRecords = cells.filter((cell) => records.some(({ name }) => cell.endsWith(`:${name}`)));
  const unsigned = (cursor: string) => JSON.parse(Buffer.from(cursor.split(".")[0] ?? "", "base64url").toString());

  return [
    ...showing(MATRIX, /forbidden, before the handler runs/, {
      "no authorization": [cells.some(isNeeded), skipping("authorize")],
      ...Object.fromEntries(columns),
      "a switch ignored": [
        Object.values(switches).flat().some(isNeeded),
        feeding("authorize", ({ grants }) => ({ grants: { ...grants, switchedOff: [] } })),
      ],
      "the generator widens a role": [
        Object.keys(server.policy.roles).some((role) =>
          cells.some((cell) => isNeeded(cell) && !roles.get(role)?.includes(cell)),
        ),
        { generated: ({ policy }) => ({ policy: { ...policy, roles: mapped(policy.roles, () => cells) } }) },
      ],
    }),
    ...showing(ACCOUNTS, HIDDEN_ROW, {
      "no account filter": [isOwned, { rowGuards: { onlyOwned: () => [] } }],
      "the generator drops owned": [
        isOwned,
        { generated: (sound) => ({ records: sound.records.map((record) => ({ ...record, owned: false })) }) },
      ],
    }),
    ...showing(MIXED_LISTS, HIDDEN_ROW, {
      "no filter in mixed lists": [
        tools.some((tool) => isListing(tool) && tool.records.length > 1),
        granting(cells, "run"),
      ],
    }),
    ...showing(MODEL, HIDDEN_ROW, {
      "deleted rows listed": [found.some(({ softDelete }) => softDelete), { rowGuards: { onlyLive: (rows) => rows } }],
    }),
    ...showing(QUERIES, /the same result without/, {
      "the filter left out of {record}": [
        tools.some((tool) => tool.sql !== undefined && hidesRows(tested, tool)),
        { rowGuards: { queried: () => [] } },
      ],
    }),
    ...showing(MODEL, /invalid_arguments; got ok/, {
      "references not checked": [
        tools.some(({ cell, input }) => cell && has(input, "references")),
        dropping("references"),
      ],
    }),
    ...showing(PAGING, /invalid_arguments; got ok/, {
      "a cursor's signature not checked": [
        tools.some(({ returns }) => returns === "items"),
        { rowGuards: { readCursor: (_, __, cursor) => unsigned(cursor) } },
      ],
    }),
    ...showing(FAULTY_HANDLERS, /only the operations of its needs/, {
      "a handler reaches beyond its needs": [
        tools.some(({ isHandWritten, needs }) => isHandWritten && ofRecords.some((cell) => !needs.includes(cell))),
        feeding("run", ({ operation }) => ({ operation: { ...operation, needs: cells } })),
      ],
    }),
  ];
}
