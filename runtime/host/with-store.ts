import type { Store } from "../store/store.js";
import type { Host } from "./host.js";

/** The same host, with some of its store's connections replaced. Spreading it would fail while its vault is locked. */
export function withStore(host: Host, replaced: Partial<Store>): Host {
  return Object.create(host, { store: { value: { ...host.store, ...replaced } } });
}
