import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import fc from "fast-check";
import { requireModel } from "../../cli/compile.js";
import { writeFiles } from "../../generator/output/scratch-folder.js";
import { validValues } from "../../runtime/testing/inputs/valid-values.js";
import { newFolder, runNode, serve, startNode } from "../processes.js";
import { printTable } from "../report.js";
import { ACCOUNT, callOf } from "../tickets.js";
import { type ImportedDocument, SEED } from "./directory.js";

const DOCUMENTS = Number(process.env.BENCH_PRISM ?? 5);
/** Prism cannot route a path that has a query or a fragment, which OpenAPI does not allow either. */
const UNROUTABLE = /"\/[^"\s]*[?#][^"\s]*":\s*\{/;
const CALLS_PER_TOOL = 3;
/** Prism would fetch a reference to another file, and call a callback. */
const LEADS_OUT = /"\$ref":\s*"[^#]|"callbacks"/;

/** The first documents of the sample that have some writes, and few enough tools to stay within the rate limit. */
export async function benchPrism(modules: string, sample: readonly ImportedDocument[]): Promise<void> {
  const isFit = ({ file, files, tools }: ImportedDocument): boolean =>
    tools >= 5 &&
    tools * CALLS_PER_TOOL < 120 &&
    [...files.values()].some((text) => /request: (POST|PUT|PATCH) /.test(text)) &&
    ![LEADS_OUT, UNROUTABLE].some((mark) => mark.test(readFileSync(file, "utf8")));
  const rows: (string | number)[][] = [];
  const complaints = new Set<string>();
  for (const document of sample.filter(isFit).slice(0, DOCUMENTS)) {
    const { verdicts, accepted } = await tryOnPrism(modules, document);
    const name = basename(document.file, ".json");
    rows.push([name, document.tools, verdicts.length, accepted]);
    for (const verdict of verdicts) if (verdict) complaints.add(`- ${name}: ${verdict}\n`);
  }
  printTable("Requests with random arguments, as Prism judges them", ["Document", "Tools", "Sent", "Accepted"], rows);
  console.log([...complaints].join(""));
}

/** For each request that the server sent, Prism's complaint if it had one. Only its log says that it accepted one. */
async function tryOnPrism(
  modules: string,
  { file, files }: ImportedDocument,
): Promise<{ verdicts: (string | undefined)[]; accepted: number }> {
  const [spec, data] = [newFolder(), newFolder()];
  writeFiles(
    spec,
    [...files].map(([path, text]) => ({ path, text })),
  );
  const { tools, config } = requireModel(spec);
  const words = (text: string): string[] => ["dist/cli/main.js", "run", spec, ...text.split(" "), "--data", data];
  await runNode(words(`account add ${ACCOUNT} --role writer --password-stdin`), "password");
  const token = await runNode(words(`token create --account ${ACCOUNT} --name bench --days 30`));

  const prism = startNode([
    join(modules, "@stoplight/prism-cli/dist/index.js"),
    "mock",
    "-h",
    "127.0.0.1",
    "-p",
    "0",
    file,
  ]);
  prism.stderr.resume();
  let log = "";
  const port = await new Promise<string>((resolve, reject) => {
    prism.on("exit", () => reject(new Error(`Prism cannot serve ${file}.`)));
    prism.stdout.on("data", (printed) => {
      log += printed;
      const [, found] = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(log) ?? [];
      if (found) resolve(found);
    });
  });

  // Prism's verdict is in its reply, which the server would hide. Its made-up data is not under test.
  const verdicts: (string | undefined)[] = [];
  let tool = "";
  const relay = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const onward = forward({ host: "127.0.0.1", port, method, path, headers }, async (reply) => {
      const complaint = complaintIn(String(reply.headers["sl-violations"] ?? ""), (await reply.toArray()).join(""));
      verdicts.push(complaint && `${tool}: ${complaint.slice(0, 300)}`);
      response.writeHead(404).end();
    });
    request.pipe(onward.on("error", (error) => response.writeHead(404).end(void verdicts.push(`${tool}: ${error}`))));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const settings = Object.entries(config?.properties ?? {});
  const served = await serve(
    words("serve --port 0"),
    Object.fromEntries(settings.map(([name, { env }]) => [env, name === "url" ? address : "made-up-key"])),
  );
  for (const { name, input } of tools) {
    tool = name;
    for (const args of fc.sample(validValues(input), { seed: SEED, numRuns: CALLS_PER_TOOL }))
      await (await fetch(served.url, callOf("2025-11-25", token, name, args as object))).text();
  }
  await served.stop();
  relay.close();
  prism.kill();
  await once(prism, "close");
  return { verdicts, accepted: log.split("The request passed the validation rules").length - 1 };
}

function complaintIn(violations: string, body: string): string | undefined {
  const ofRequest = /"location":\["request"[^}]*/.exec(violations)?.[0];
  const refusal =
    /prism\/errors#(NO_PATH|NO_METHOD|NO_SERVER|UNPROCESSABLE|UNAUTHORIZED|INVALID_CONTENT|BAD_REQUEST)|"invalid_json"/;
  return ofRequest ?? (refusal.test(body) ? body : undefined);
}
