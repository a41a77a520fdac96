import { type Adapter, type AdapterPayload, errors } from "oidc-provider";
import type { OAuthGrants } from "../../access/oauth/grants.js";
import { digestOf } from "../../base/secret-token.js";

const LARGEST_PAYLOAD = 8192;
const ISSUED = ["AuthorizationCode", "AccessToken", "RefreshToken"];

/** Where oidc-provider keeps one kind of its things. No code, token or client's secret is kept as it was issued. */
export function adapterOf(grants: OAuthGrants, kind: string): Adapter {
  return {
    async upsert(id, { jti: _, ...given }, seconds) {
      // Who is signed in is the console's to say, and consent is asked each time.
      if (kind === "Session") return;
      const secret = given.client_secret && { client_secret: digestOf(given.client_secret) };
      const payload = JSON.stringify({ ...given, ...secret });
      if (payload.length > LARGEST_PAYLOAD) throw new errors.InvalidRequest("the request is too large");
      const under =
        kind === "Grant"
          ? { grantId: id, clientId: given.clientId }
          : ISSUED.includes(kind)
            ? { grantId: given.grantId }
            : {};
      await grants.keep(kind, id, { payload, seconds, ...under });
    },
    async find(id) {
      const kept = await grants.find(kind, id);
      if (!kept || (kind === "Grant" && !(await grants.stands(id)))) return undefined;
      const payload: AdapterPayload = JSON.parse(kept.payload);
      if (kind === "Client") return payload;
      return { ...payload, jti: id, ...(kept.usedAt && { consumed: Math.floor(Date.parse(kept.usedAt) / 1000) }) };
    },
    // oidc-provider looks first and marks later, which two requests at once would both pass.
    async consume(id) {
      if (await grants.use(kind, id)) return;
      const kept = await grants.find(kind, id);
      if (kept) await grants.revoke(kept.grantId);
      throw new errors.InvalidGrant("already used");
    },
    destroy: (id) => (kind === "Grant" ? grants.revoke(id) : grants.forget(kind, id)),
    revokeByGrantId: (grantId) => grants.revoke(grantId),
    findByUid: async () => undefined,
    findByUserCode: async () => undefined,
  };
}
