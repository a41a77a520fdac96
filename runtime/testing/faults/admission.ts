import type { Token } from "../../access/tokens.js";
import type { Host } from "../../host/host.js";
import { GATES } from "../properties/gates.js";
import { PROTOCOL } from "../properties/protocol.js";
import { RATE_LIMIT } from "../properties/rate-limit.js";
import type { Damage } from "../rig/rig.js";
import type { Tested } from "../tested.js";
import { type Fault, showing, skipping } from "./fault.js";

const NEVER = "9999-01-01T00:00:00.000Z";

/** Faults in who is let in at all. */
export function admissionFaults(tested: Tested, hasVault: boolean): Fault[] {
  const {
    server: { catalogue },
    strictAccept,
  } = tested;
  const { http, pipe } = catalogue;
  const lenient = { catalogue: { ...catalogue, http: http && { ...http, strictAccept: false } } };
  return [
    ...showing(
      GATES,
      /(unauthorized|disabled|locked|approval_pending), before the handler runs|approval_pending; got forbidden/,
      {
        "revoked and expired tokens accepted": [http, findingTokens({ revokedAt: null, expiresAt: NEVER })],
        "only revoked tokens accepted": [http, findingTokens({ revokedAt: null })],
        "only expired tokens accepted": [http, findingTokens({ expiresAt: NEVER })],
        "a token overrules identify": [http, { tamper: skipIdentify }],
        "a disabled pipe answers": [pipe, skipping("checkGate")],
        "a locked vault answers": [pipe && hasVault, skipping("checkLock")],
        "no client approval": [pipe, { tamper: approveAll }],
      },
    ),
    ...providerFaults(tested),
    ...showing(RATE_LIMIT, /rate_limited, before the handler runs|is admitted; got rate_limited/, {
      "no rate limit": [true, skipping("limitRate")],
      "one rate limit for all callers": [true, { stages: { limitRate: (_, { rates }) => rates.limit("all") } }],
    }),
    ...showing(PROTOCOL, /the status 406; got 200/, {
      "strictAccept ignored": [strictAccept, { generated: () => lenient }],
    }),
  ];
}

function providerFaults({ oauth, roles, tools, server: { policy } }: Tested): Fault[] {
  if (!oauth) return [];
  const given = [...(policy.oauth?.roles?.map ?? []).map(([, role]) => role), policy.defaultRole ?? ""];
  const needsScope = tools.some(
    ({ needs }) => needs.length > 0 && given.some((role) => needs.every((cell) => roles.get(role)?.includes(cell))),
  );
  const unscoped = { policy: { ...policy, oauth: policy.oauth && { ...policy.oauth, scopes: undefined } } };
  return [
    ...showing(GATES, /unauthorized, before the handler runs|unauthorized; got forbidden/, {
      "a token for another audience accepted": [true, notChecking("audience")],
      "a token from another issuer accepted": [true, notChecking("issuer")],
    }),
    ...showing(GATES, /forbidden, before the handler runs/, {
      "a token's scopes ignored": [oauth.scopes && needsScope, { generated: () => unscoped }],
    }),
  ];
}

function notChecking(check: "audience" | "issuer"): Damage {
  return {
    tamper({ callers: { provider } }) {
      const checksFor = provider?.checksFor.bind(provider);
      if (provider) provider.checksFor = (audience) => ({ ...checksFor?.(audience), [check]: undefined });
    },
  };
}

/** Has the store give each token as `change` makes it. */
function findingTokens(change: Partial<Token>): Damage {
  return {
    tamper({ tokens }) {
      const find = tokens.find.bind(tokens);
      tokens.find = (secret) => find(secret).then((token) => token && { ...token, ...change });
    },
  };
}

function skipIdentify({ callers }: Host): void {
  callers.ofRequest = ({ headers }) => callers.ofToken(headers.authorization?.split(" ")[1]);
}

function approveAll({ clients, server }: Host): void {
  const meet = clients.meet.bind(clients);
  const approved = { status: "approved", role: server.policy.defaultRole ?? null } as const;
  clients.meet = (identity) =>
    meet(identity).then((client) => (client.status === "pending" ? { ...client, ...approved } : client));
}
