import { afterAll, expect, test } from "vitest";
import { scrubber } from "../../runtime/guards/scrubber.js";
import { keepingCredentials } from "../../runtime/services/outgoing.js";
import { loopbackService } from "./example.js";

const KEY = "key-4f9a1c7e2b";
const echo = ({ method, headers }, response) => response.end(JSON.stringify({ method, key: headers["x-key"] }));
const other = await loopbackService(echo);
const own = await loopbackService((request, response) => {
  const { status, location } = Object.fromEntries(new URL(request.url ?? "", other.url).searchParams);
  if (location) response.writeHead(Number(status), { location }).end();
  else echo(request, response);
});
afterAll(() => void [own.close(), other.close()]);

const send = (status: string, location: string, init = {}) =>
  keepingCredentials(fetch, scrubber([KEY]))(`${own.url}/?${new URLSearchParams({ status, location })}`, {
    headers: { "x-key": KEY },
    ...init,
  }).then(
    (response) => response.json(),
    (error) => error.cause.message,
  );

test("a handler's fetch keeps its headers within an origin, and takes none to another", async () => {
  const post = { method: "POST", body: KEY };
  expect(await send("307", "/", post)).toEqual({ method: "POST", key: KEY });
  expect(await send("302", other.url)).toEqual({ method: "GET" });
  expect(await send("303", other.url, post)).toEqual({ method: "GET" });
  expect(await send("307", other.url, post)).toMatch(/not followed/);
  expect(await send("302", `${other.url}/?key=${KEY}`)).toMatch(/not followed/);
});
