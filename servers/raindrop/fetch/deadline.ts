const TICK_MS = 1000;

/**
 * Aborts after `ms` in which this process could listen. It also parses, which can keep it deaf for seconds, and that is
 * no fault of the site that is sending. So time is counted in ticks, and a tick that comes late counts once.
 */
export function startDeadline(ms: number): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController();
  let ticks = Math.ceil(ms / TICK_MS);
  const timer = setInterval(() => --ticks === 0 && controller.abort(), ms / ticks);
  return { signal: controller.signal, clear: () => clearInterval(timer) };
}
