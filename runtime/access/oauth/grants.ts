import { digestOf } from "../../base/secret-token.js";
import type { Rate } from "../../definition/policy.js";
import type { Store } from "../../store/store.js";
import type { Database, SystemTables } from "../../store/tables.js";
import type { RateLimits } from "../rate-limits.js";
import { isUnrevoked } from "../suspensions.js";
import type { Token, Tokens } from "../tokens.js";

/** The one scope of the server's own authorization server. What a grant allows is said by its role. */
export const OWN_SCOPE = "mcp";

const NEVER = "9999-01-01T00:00:00.000Z";
/** Of each kind that a stranger can have made. The oldest make way. */
export const MOST_OF_STRANGERS = 2000;
/** Of each kind in one grant. The refresh tokens among them that are used tell of a theft if they come again. */
export const MOST_IN_A_GRANT = 20;
/** So that one address cannot push out what others have begun before they finish. */
const BEGINNINGS: Rate = { calls: 300, perMs: 60_000 };

type Row = SystemTables["tw_oauth"];

export interface Keeping {
  readonly payload: string;
  readonly seconds?: number;
  readonly grantId?: string;
  /** For a grant, which keeps its client from making way. */
  readonly clientId?: string;
}

const keyOf = (kind: string, id: string): string => digestOf(`${kind}:${id}`);

/**
 * What the server's own authorization server keeps. Each grant is a row of `tw_tokens` too, so it is listed, limited,
 * suspended and revoked as any token is, and whatever was issued under it counts only while that row does.
 */
export class OAuthGrants {
  constructor(
    private readonly parts: { store: Store; tokens: Tokens; now(): Date },
    private readonly limits: RateLimits,
  ) {}

  /** The grant that an access token was issued under. */
  async behind(accessToken: string): Promise<Token | undefined> {
    const kept = await this.find("AccessToken", accessToken);
    return kept && this.parts.tokens.withId(kept.grantId);
  }

  async stands(grantId: string): Promise<boolean> {
    const token = await this.parts.tokens.withId(grantId);
    return token?.revokedAt === null && token.expiresAt > this.#inSeconds(0);
  }

  /** Counts a registration, a request for consent or the fetching of a client's document, and throws if that is one too many. */
  limitBeginnings(address: string): Promise<void> {
    return this.limits.take("calls", `oauth:${digestOf(address)}`, BEGINNINGS);
  }

  find(kind: string, id: string): Promise<Pick<Row, "payload" | "grantId" | "usedAt"> | undefined> {
    return this.parts.store.reader
      .selectFrom("tw_oauth")
      .select(["payload", "grantId", "usedAt"])
      .where("digest", "=", keyOf(kind, id))
      .where("expiresAt", ">", this.#inSeconds(0))
      .executeTakeFirst();
  }

  keep(kind: string, id: string, { payload, seconds, grantId = "", clientId }: Keeping): Promise<void> {
    const [digest, client] = [keyOf(kind, id), clientId === undefined ? "" : keyOf("Client", clientId)];
    const expiresAt = seconds === undefined ? NEVER : this.#inSeconds(seconds);
    return this.parts.store.writer.transaction().execute(async (db) => {
      await db.deleteFrom("tw_oauth").where("expiresAt", "<=", this.#inSeconds(0)).execute();
      await db.deleteFrom("tw_oauth").where("digest", "=", digest).execute();
      if (kind === "Grant") await forgetEnded(db);
      await db
        .insertInto("tw_oauth")
        .values({ digest, kind, grantId, client, payload, expiresAt, usedAt: null })
        .execute();
      await makeWay(db, kind, grantId);
    });
  }

  /** Whether it was unused. Of requests that race for one code or refresh token, on any replica, just one gets true. */
  async use(kind: string, id: string): Promise<boolean> {
    const { numUpdatedRows } = await this.parts.store.writer
      .updateTable("tw_oauth")
      .set({ usedAt: this.#inSeconds(0) })
      .where("digest", "=", keyOf(kind, id))
      .where("usedAt", "is", null)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  async forget(kind: string, id: string): Promise<void> {
    await this.parts.store.writer.deleteFrom("tw_oauth").where("digest", "=", keyOf(kind, id)).execute();
  }

  async revoke(grantId: string): Promise<void> {
    await this.parts.tokens.revoke(grantId).catch((error) => {
      if (error.code !== "not_found") throw error;
    });
    await this.parts.store.writer.deleteFrom("tw_oauth").where("grantId", "=", grantId).execute();
  }

  #inSeconds(seconds: number): string {
    return new Date(this.parts.now().getTime() + seconds * 1000).toISOString();
  }
}

/** Drops all that is left of grants that were revoked as tokens, or whose accounts are gone. */
async function forgetEnded(db: Database): Promise<void> {
  const unrevoked = db.selectFrom("tw_tokens").select("id").where(isUnrevoked);
  await db.deleteFrom("tw_oauth").where("grantId", "!=", "").where("grantId", "not in", unrevoked).execute();
}

async function makeWay(db: Database, kind: string, grantId: string): Promise<void> {
  const inUse = db.selectFrom("tw_oauth").select("client").where("kind", "=", "Grant");
  const surplus = await db
    .selectFrom("tw_oauth")
    .select("seq")
    .where((where) => where.and({ grantId, kind }))
    .$if(kind === "Client", (clients) => clients.where("digest", "not in", inUse))
    .orderBy("seq", "desc")
    .limit(100)
    .offset(grantId ? MOST_IN_A_GRANT : MOST_OF_STRANGERS)
    .execute();
  if (surplus.length > 0)
    await db
      .deleteFrom("tw_oauth")
      .where(
        "seq",
        "in",
        surplus.map(({ seq }) => seq),
      )
      .execute();
}
