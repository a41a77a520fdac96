import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { importOpenApi } from "../../generator/import/openapi/import-openapi.js";
import { Unimportable } from "../../generator/import/openapi/read-document.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";

const LIBRARY = join(ROOT, "test/cases/openapi/library.yaml");

test("an imported spec passes its suite, and sends what the document describes", async () => {
  const spec = join(newFolder(), "spec");
  const words = ["import", "--openapi", LIBRARY, "--name", "library", "--out", spec];
  expect(await toolwright(words)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/5 tools, from 6 operations\nnot carried over: /),
    stderr: expect.stringContaining("set LIBRARY_URL and LIBRARY_KEY"),
  });
  expect(await toolwright(words)).toMatchObject({ status: 1, stderr: expect.stringContaining("is not empty") });
  const suite = await toolwright(["test", spec, "--runs", "3"]);
  expect(suite.status, suite.stdout + suite.stderr).toBe(0);

  const received: string[] = [];
  const service = createServer(async (request, response) => {
    received.push(
      `${request.method} ${request.url} ${request.headers["x-card"]} ${(await request.toArray()).join("")}`.trim(),
    );
    // It breaks its own document: a genre that is not listed, a null, and no title.
    const book = { id: 1, genre: "atlas", author: null, sequel: { id: 2, extra: true } };
    response.setHeader("content-type", "application/json").end(JSON.stringify([book]));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void service.close());
  await once(service, "listening");
  const server = TestServer.ofSpec(spec);
  const [reader, writer] = [await server.account("ada"), await server.account("bo", "writer")];
  const env = {
    LIBRARY_URL: `http://127.0.0.1:${(service.address() as AddressInfo).port}/v1`,
    LIBRARY_KEY: "card-4711",
  };
  const { url, stop } = await server.serve([], { env });
  const [reading, writing] = [await server.connect(url, reader), await server.connect(url, writer)];

  expect((await reading.sdk.listTools()).tools.map(({ name }) => name)).toEqual(["list_books"]);
  expect(await reading.call("list_books", { genre: ["crime", "verse"], page_size: 5 })).toEqual({
    items: [{ id: 1, genre: "atlas", sequel: { id: 2, extra: true } }],
  });
  await writing.raw("change_book", { id: 7, body_id: "B7", note: null });
  await writing.raw("set_wishes", { name: "a/b", body: ["Emma"] });
  expect(received).toEqual([
    "GET /v1/books?genre=crime%2Cverse&page%5Bsize%5D=5 card-4711",
    'PATCH /v1/books/7 card-4711 {"id":"B7","note":null}',
    'PUT /v1/members/a%2Fb/wishes card-4711 ["Emma"]',
  ]);
  await stop();
});

test("whatever stands in any place of a document, it imports or is refused with a cause", async () => {
  const [text, file] = [readFileSync(LIBRARY, "utf8"), join(newFolder(), "api.json")];
  const odd = [
    null,
    true,
    -1,
    1e300,
    "",
    "$x {",
    "__proto__",
    "\0\ud800",
    [],
    [null],
    {},
    { $ref: "#" },
    { $ref: "%" },
    { toString: 1 },
  ];
  const change = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom<unknown>(...odd), fc.boolean());
  const property = fc.asyncProperty(fc.array(change, { minLength: 6, maxLength: 12 }), async (changes) => {
    const document = parse(text);
    const places: [Record<string, unknown>, string][] = [];
    const collect = (holder: Record<string, unknown>): void => {
      for (const [key, inner] of Object.entries(holder)) {
        places.push([holder, key]);
        if (typeof inner === "object" && inner) collect(inner as Record<string, unknown>);
      }
    };
    collect(document);
    for (const [at, value, asKey] of changes) {
      const [holder = {}, key = ""] = places[at % places.length] ?? [];
      if (asKey && typeof value === "string")
        Object.defineProperty(holder, value, {
          value: holder[key],
          enumerable: true,
          configurable: true,
          writable: true,
        });
      else holder[key] = value;
    }
    writeFileSync(file, JSON.stringify(document));
    await importOpenApi(file).catch((error) => {
      if (!(error instanceof Unimportable) || /check refuses|cannot be read/.test(error.message)) throw error;
    });
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 60) });
});
