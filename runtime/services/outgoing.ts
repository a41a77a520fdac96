import type { Dispatcher } from "undici";
import type { Scrub } from "../guards/scrubber.js";

const MOST_REDIRECTS = 20;
/** These say nothing of who is asking. */
const IMPERSONAL = /^(accept(-language|-encoding)?|range|user-agent)$/;

export type Variables = Readonly<Record<string, string | undefined>>;

const variable = (env: Variables, name: string): string => env[name] || env[name.toUpperCase()] || "";

/** Goes by way of the proxies that `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` name. */
export async function proxyAgentFor(env: Variables): Promise<Dispatcher> {
  // A build gives a CommonJS package that is loaded on demand no export but the default.
  const { Agent, EnvHttpProxyAgent } = (await import("undici")).default;
  const [httpProxy, httpsProxy, noProxy] = ["http_proxy", "https_proxy", "no_proxy"].map((name) => variable(env, name));
  // Many proxies open a tunnel only to the port of HTTPS.
  return httpProxy || httpsProxy
    ? new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, proxyTunnel: false })
    : new Agent();
}

/** The global `fetch`, by way of those proxies. */
export function proxied(env: Variables): typeof fetch {
  if (!variable(env, "http_proxy") && !variable(env, "https_proxy")) return (input, init) => fetch(input, init);
  let agent: Promise<unknown> | undefined;
  return async (input, init) => {
    agent ??= proxyAgentFor(env);
    return fetch(input, { dispatcher: await agent, ...init } as RequestInit);
  };
}

/** Where a reply sends its client, if it does. */
export function redirectOf(
  response: { status: number; headers: Pick<Headers, "get"> },
  from: URL | string,
): URL | undefined {
  const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get("location");
  return location && URL.canParse(location, String(from)) ? new URL(location, from) : undefined;
}

/**
 * Follows redirects as `fetch` does, which would take every header but `Authorization` and cookies to another origin.
 * Here no header of the request's own goes there, nor its body, nor a secret that the address repeats.
 */
export function keepingCredentials(send: typeof fetch, scrub: Scrub | undefined): typeof fetch {
  return async (input, init) => {
    const given = input instanceof Request ? input : undefined;
    if ((init?.redirect ?? given?.redirect ?? "follow") !== "follow") return send(input, init);
    let url = new URL(given?.url ?? (input as string | URL));
    let next = {
      method: given?.method ?? "GET",
      headers: given?.headers,
      ...init,
      redirect: "manual",
    } satisfies RequestInit;
    if (given?.body) next.body ??= await given.clone().arrayBuffer();
    let response = await send(input, { ...init, redirect: "manual" });

    for (let count = 1; ; count++) {
      const to = redirectOf(response, url);
      if (!to) return response;
      await response.body?.cancel();
      const [method, isElsewhere] = [next.method.toUpperCase(), to.origin !== url.origin];
      const turnsToGet = (response.status === 303 && method !== "HEAD") || (response.status < 303 && method === "POST");
      const tellsMore = (next.body && !turnsToGet) || (scrub && scrub(to.href) !== to.href);
      if (count > MOST_REDIRECTS || !/^https?:$/.test(to.protocol) || (isElsewhere && tellsMore))
        throw new TypeError("fetch failed", { cause: new Error(`Its redirect to ${to.origin} is not followed.`) });
      const isKept = (name: string): boolean =>
        isElsewhere ? IMPERSONAL.test(name) : !(turnsToGet && name.startsWith("content-"));
      const headers = [...new Headers(next.headers)].filter(([name]) => isKept(name));
      [url, next] = [to, { ...next, headers, ...(turnsToGet && { method: "GET", body: undefined }) }];
      response = await send(url, next);
    }
  };
}
