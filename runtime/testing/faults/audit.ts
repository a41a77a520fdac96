import type { Work } from "../../store/work.js";
import { AUDIT } from "../properties/audit.js";
import type { Damage } from "../rig/rig.js";
import type { Tested, TestedTool } from "../tested.js";
import { writesToSource } from "../tested.js";
import { type Fault, showing, skipping } from "./fault.js";

const isBegun = (tool: TestedTool): boolean => tool.external || writesToSource(tool);

export function auditFaults({ tools }: Tested): Fault[] {
  const isExternal = tools.some(isBegun);
  return showing(AUDIT, /audit entry|an entry before the handler runs/, {
    "no audit on refusal": [true, losing("write")],
    "no audit on success": [!tools.every(isBegun), losing("commit")],
    "no entry before an external call": [isExternal, skipping("beginAudit")],
    "an external entry left unfinished": [isExternal, losing("begin")],
  });
}

/** Loses the entry that one of the log's three ways is given last. */
function losing(way: "begin" | "write" | "commit"): Damage {
  return {
    ports: ({ audit }) => ({
      audit: {
        begin: (share, entry) => audit.begin(share, entry).then((end) => (way === "begin" ? async () => {} : end)),
        write: async (share, entry) => (way === "write" ? undefined : audit.write(share, entry)),
        commit: (work, entry) => (way === "commit" ? (work as Work).commit() : audit.commit(work, entry)),
      },
    }),
  };
}
