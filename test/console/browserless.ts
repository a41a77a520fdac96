import { once } from "node:events";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { text } from "node:stream/consumers";
import { decodeHTML } from "entities";
import { expect } from "vitest";
import { PASSWORD, type TestServer } from "../harness/server.js";

type Headers = Record<string, string>;

/** A visitor with cookies and no browser, who can send any header. */
export class Visitor {
  readonly cookies = new Map<string, string>();
  csrf = "";

  constructor(
    readonly address: string,
    readonly headers: Headers = {},
    readonly ca?: Buffer,
  ) {}

  static async owner(server: TestServer, address: string) {
    const owner = new Visitor(address);
    await owner.open((await server.ok(["console"])).slice(address.length));
    return owner;
  }

  async send(method: string, path: string, body?: string, headers: Headers = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const options = { method, ca: this.ca, headers: { cookie, ...this.headers, ...headers } };
    const request = (this.ca ? secureRequest : plainRequest)(this.address + path, options).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    for (const line of response.headers["set-cookie"] ?? []) {
      const [, name = "", value] = /^(.+?)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const html = await text(response);
    const isJson = response.headers["content-type"]?.startsWith("application/json");
    const json = isJson ? JSON.parse(html) : undefined;
    this.csrf = json?.csrfToken ?? /name="_csrf" value="(\w+)"/.exec(html)?.[1] ?? this.csrf;
    return { status: response.statusCode, headers: response.headers, html, text: decodeHTML(html), json, path };
  }

  /** Gets a page, following redirects. */
  async open(path: string, headers?: Headers): ReturnType<Visitor["send"]> {
    return this.follow(await this.send("GET", path, undefined, { accept: "text/html", ...headers }));
  }

  post(path: string, form: Headers = {}, headers?: Headers) {
    const body = String(new URLSearchParams({ _csrf: this.csrf, ...form }));
    return this.send("POST", path, body, { "content-type": "application/x-www-form-urlencoded", ...headers });
  }

  /** Posts a form, following redirects. */
  async submit(path: string, form?: Headers) {
    return this.follow(await this.post(path, form));
  }

  api(method: string, path: string, body?: unknown, headers?: Headers) {
    const sent = { "content-type": "application/json", "x-csrf-token": this.csrf, ...headers };
    return this.send(method, `/api/v1${path}`, body === undefined ? undefined : JSON.stringify(body), sent);
  }

  /** As the owner, adds an account and returns a visitor who is signed in to it. */
  async addAccount(name: string, role: string) {
    expect((await this.submit("/accounts", { name, password: PASSWORD, role })).text).toContain(
      "The account is added.",
    );
    const visitor = new Visitor(this.address);
    expect((await visitor.submit("/sign-in", { login: name, password: PASSWORD })).status).toBe(200);
    return visitor;
  }

  private follow(reply: Awaited<ReturnType<Visitor["send"]>>) {
    const { location } = reply.headers;
    return location ? this.open(new URL(location, this.address).href.slice(this.address.length)) : reply;
  }
}
