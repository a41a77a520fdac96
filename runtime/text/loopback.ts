const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function isLoopback(nameOrAddress: string): boolean {
  return LOOPBACK.test(nameOrAddress);
}
