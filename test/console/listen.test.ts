import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, vi } from "vitest";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const server = TestServer.built("helpdesk");
const newLink = () => ResidentServer.built("helpdesk", server.data).ok(["console"]);

it("serves HTTPS with a certificate, and says what is wrong with a bad one", async () => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(newFolder(), name)) as [string, string];
  const request =
    "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  expect(await server.run(["serve", "--tls-cert", cert])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("go together"),
  });
  const swapped = await server.run(["serve", "--port", "0", "--tls-cert", key, "--tls-key", cert]);
  expect(swapped).toMatchObject({ status: 1, stderr: expect.stringContaining("must be a PEM certificate") });

  const { address, stop } = await server.serve(["--tls-cert", cert, "--tls-key", key]);
  const visitor = new Visitor(address, { origin: address }, readFileSync(cert));
  expect((await visitor.send("GET", "/healthz")).json).toEqual({ status: "ok" });
  const { headers } = await visitor.send("GET", (await newLink()).slice(address.length));
  expect([address, headers["set-cookie"]?.[0]]).toEqual([
    expect.stringMatching(/^https:/),
    expect.stringContaining("; Secure"),
  ]);
  await stop();
});

it("refuses plain HTTP beyond loopback", async () => {
  const { status, stderr } = await server.run(["serve", "--host", "0.0.0.0", "--port", "0"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("--public-url")]);
});

it("answers to its public URL behind a proxy that takes a prefix off, and finishes a request on SIGTERM", async () => {
  const { address, stop } = await server.serve(["--public-url", "https://mcp.example.org/desk/"]);
  const visitor = new Visitor(address, { host: "mcp.example.org", origin: "https://mcp.example.org" });
  const { headers } = await visitor.send("GET", (await newLink()).replace("https://mcp.example.org/desk", ""));
  expect([headers.location, headers["set-cookie"]?.[0]]).toEqual([
    "/desk/",
    expect.stringMatching(/Path=\/desk;.*Secure/),
  ]);
  expect((await visitor.open("/tokens")).text).toMatch(/href="\/desk\/assets.*https:\/\/mcp\.example\.org\/desk\/mcp/s);

  const port = Number(new URL(address).port);
  const [silent, socket] = [connect(port, "127.0.0.1"), connect(port, "127.0.0.1")];
  const body = JSON.stringify({ login: "nobody", password: PASSWORD });
  const head = [
    "POST /api/v1/auth/login HTTP/1.1",
    "Host: localhost",
    "Content-Type: application/json",
    "Expect: 100-continue",
  ];
  socket.write(`${head.join("\r\n")}\r\nContent-Length: ${body.length}\r\n\r\n`);
  await once(socket, "data");
  const reply = text(socket);
  const ended = stop();
  await vi.waitUntil(() => silent.resume().closed, { timeout: 20_000 });
  socket.write(body);
  expect(await reply).toMatch(/^HTTP\/1.1 401/);
  expect((await ended).status).toBe(0);
});
