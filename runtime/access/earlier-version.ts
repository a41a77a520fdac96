import type { SystemTables } from "../store/tables.js";

type Client = SystemTables["tw_clients"];

/** What an update changes in a path: a version, a snap's revision, the hash of a Nix package, an AppImage's mount. */
const VERSIONED =
  /\d+(?:\.\d+)+(?:[-+][a-z]*\.?\d+)?|(?<=\/)\d+(?=\/)|(?<=\/nix\/store\/)\w{32}|(?<=\/\.mount_[^/]+)\w{6}(?=\/)/gi;

/**
 * The newest approved client whose path is this one's but for a version. Anyone can put a program at such a path, so
 * this is a hint for the owner and lets nobody in.
 */
export function earlierVersion(client: Client, clients: readonly Client[]): Client | undefined {
  const unversioned = ({ path }: Client): string => path.replace(VERSIONED, "*");
  return clients.findLast(
    (other) => other.status === "approved" && other.path !== client.path && unversioned(other) === unversioned(client),
  );
}
