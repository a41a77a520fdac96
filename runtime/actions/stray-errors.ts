import { AsyncResource, createHook, executionAsyncResource } from "node:async_hooks";
import { describeError, type Log } from "../base/log.js";

// A stray error is one that nobody can catch: thrown in a timer, emitted with no listener, or a rejection that nothing
// awaits. To know whose it is, each timer, socket and promise that hand-written code starts is marked.
//
// Marking slows every promise in the process, and AsyncLocalStorage would go on doing so for good. So it is on only
// while such code runs, or something that it started is alive and could start more.

type Report = (error: unknown) => void;

const REPORT = Symbol("report");
type Marked = { [REPORT]?: Report };

const QUIET_MS = 20;
/** These run at once or wait on something else, so none keeps marking on. */
const BRIEF = new Set(["PROMISE", "TickObject", "Immediate", "Microtask"]);

let alive = 0;
let wasBusy = false;
let watch: NodeJS.Timeout | undefined;

const unmarked = new AsyncResource("toolwright");
// A `destroy` hook would tell sooner, at several times the cost for each promise.
const collected = new FinalizationRegistry(() => release());

const currentReport = (): Report | undefined => (executionAsyncResource() as Marked)[REPORT];

const marking = createHook({
  init(_id, type, _trigger, resource: Marked) {
    const report = currentReport();
    if (!report) return;
    resource[REPORT] = report;
    wasBusy = true;
    if (type === "Microtask") throwInTick(resource as AsyncResource);
    if (BRIEF.has(type)) return;
    alive++;
    collected.register(resource, undefined);
  },
});

/** Node has left a microtask by the time that it reports its error. It has not left a tick. */
function throwInTick(microtask: AsyncResource): void {
  const runInAsyncScope = (callback: () => void): void =>
    AsyncResource.prototype.runInAsyncScope.call(microtask, () => {
      try {
        callback();
      } catch (error) {
        throwSoon(error);
      }
    }) as undefined;
  Object.assign(microtask, { runInAsyncScope });
}

function throwSoon(error: unknown): void {
  process.nextTick(() => {
    throw error;
  });
}

function release(): void {
  if (--alive === 0) watch = watch?.refresh() ?? outside(() => setTimeout(stopIfQuiet, QUIET_MS).unref());
}

function stopIfQuiet(): void {
  if (alive > 0) return;
  if (wasBusy) watch?.refresh();
  else marking.disable();
  wasBusy = false;
}

/** A monitor changes nothing about how the process ends, which is for its owner to decide. */
const monitor = (error: unknown): void => currentReport()?.(error);

/** Returns a way to run hand-written code so that `report` hears of its stray errors, also after it has returned. */
export function watchedBy(report: Report): <T>(run: () => T) => Promise<Awaited<T>> {
  if (!process.listeners("uncaughtExceptionMonitor").includes(monitor)) process.on("uncaughtExceptionMonitor", monitor);
  const scope = Object.assign(
    outside(() => new AsyncResource("handler")),
    { [REPORT]: report },
  );
  return async <T>(run: () => T): Promise<Awaited<T>> => {
    alive++;
    marking.enable();
    try {
      return await scope.runInAsyncScope(run);
    } finally {
      release();
    }
  };
}

/** Runs the runtime's own code for hand-written code, which is not to answer for the connections that it opens. */
export function outside<T>(run: () => T): T {
  return unmarked.runInAsyncScope(run);
}

/** For a process that is the server's own: a stray error of hand-written code no longer ends it. */
export function outliveStrayErrors(log: Log): void {
  process.on("unhandledRejection", (error, promise) => {
    const report = (promise as Marked)[REPORT];
    if (report) report(error);
    else log("error", `Unhandled rejection: ${describeError(error)}`);
  });
  process.on("uncaughtException", function onException(error) {
    if (currentReport() || process.listenerCount("uncaughtException") > 1) return;
    process.off("uncaughtException", onException);
    throwSoon(error);
  });
}
