import type { Catalogue, Revision } from "../../definition/catalogue.js";

export type Transport = "http" | "pipe";

/** A way to reach the server. Without `wire`, a call is admitted as that transport admits it, in this process. */
export interface Channel {
  readonly transport: Transport;
  readonly wire?: { readonly sdk: "1.x" | "2.x"; readonly revision: Revision };
}

const SDKS = ["1.x", "2.x"] as const;
const TRANSPORTS: readonly Transport[] = ["http", "pipe"];

export function hasHandshake(revision: Revision): boolean {
  return revision < "2026";
}

export function inProcess(catalogue: Catalogue): Channel[] {
  return TRANSPORTS.filter((transport) => catalogue[transport]).map((transport) => ({ transport }));
}

/** Each revision of each transport, with each SDK that speaks it. */
export function overWires(catalogue: Catalogue): Channel[] {
  return TRANSPORTS.flatMap((transport) =>
    (catalogue[transport]?.protocols ?? []).flatMap((revision) =>
      SDKS.filter((sdk) => sdk !== "1.x" || hasHandshake(revision)).map((sdk) => ({
        transport,
        wire: { sdk, revision },
      })),
    ),
  );
}

export function nameOf({ transport, wire }: Channel): string {
  return wire ? `${transport}, ${wire.revision}, SDK ${wire.sdk}` : `${transport}, in process`;
}
