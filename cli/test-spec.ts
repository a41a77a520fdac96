import { Console } from "node:console";
import { Refusal } from "../runtime/command-line/program.js";
import { NoValidValue } from "../runtime/testing/inputs/json-schema.js";
import { readSpec } from "../runtime/testing/oracle/read-spec.js";
import { prove } from "../runtime/testing/prove.js";
import { junitReport } from "../runtime/testing/report/junit.js";
import { hasPassed, jsonReport } from "../runtime/testing/report/report.js";
import { PROOF_HEADING, proofLine, summary, verdictLine } from "../runtime/testing/report/text.js";
import { DEFAULTS, runSuite } from "../runtime/testing/suite.js";
import { testedOf } from "../runtime/testing/tested.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { cachedBuild } from "./build-cache.js";
import type { TestOptions } from "./test.js";

const REPORTERS = { text: summary, json: jsonReport, junit: junitReport };

export async function testSpec(spec: string, options: TestOptions): Promise<void> {
  const { seed = DEFAULTS.seed, runs = DEFAULTS.runs, database, reporter } = options;
  // What hand-written code prints as it loads must not land in the report, and stacks should point into its files.
  globalThis.console = new Console(process.stderr);
  process.setSourceMapsEnabled(true);
  const { server } = await import((await cachedBuild(spec)).module);
  const tested = testedOf(server, readSpec(spec));

  const flags = `--seed ${seed}${runs === DEFAULTS.runs ? "" : ` --runs ${runs}`}${options.prove ? " --prove" : ""}`;
  // A database's URL may hold its password.
  const sources = Object.fromEntries((options.source ?? []).map((each) => each.split(/=(.*)/s)));
  const urls = [...(database ? ["--database URL"] : []), ...Object.keys(sources).map((name) => `--source ${name}=URL`)];
  const command = ["toolwright test", shellWord(spec), flags, ...urls].join(" ");
  const suite = { seed, runs, database, sources, command, isInProcess: options.prove };
  const tell = (line: string): void => void (reporter === "text" && process.stdout.write(`${line}\n`));

  const verdicts = await runSuite(tested, suite, (verdict) => tell(verdictLine(verdict))).catch((error) => {
    throw error instanceof NoValidValue ? new Refusal(error.message) : error;
  });
  const canProve = options.prove && hasPassed({ verdicts });
  if (canProve) tell(PROOF_HEADING);
  const proofs = canProve ? await prove(tested, suite, (proof) => tell(proofLine(proof))) : undefined;

  const report = { server: server.catalogue.name, seed, runs, verdicts, proofs };
  process.exitCode = hasPassed(report) ? 0 : 1;
  // A handler that ignored its time limit may still hold a timer or a socket.
  process.stdout.write(`${REPORTERS[reporter](report)}\n`, () => setTimeout(() => process.exit(), 1000).unref());
}
