import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** Whether an IP address belongs to the open internet. Anything else, such as a name, does not. */
export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address.kind() === "ipv4") return address.range() === "unicast";
  // On a network with only IPv6, every IPv4 site is reached through NAT64.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
  // No site needs the other forms that wrap an IPv4 address (mapped, 6to4, Teredo), so they are refused whole.
  return address.match(GLOBAL_UNICAST) && address.range() === "unicast";
}
