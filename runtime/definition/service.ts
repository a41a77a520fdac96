import type { Scalar, Values } from "../schema/schema.js";
import type { Setting } from "./source.js";

/** How the server signs in to a service. The caller's own token is never sent on. */
export type Auth =
  | { readonly bearer: Setting }
  | { readonly header: string; readonly value: Setting }
  | { readonly query: string; readonly value: Setting }
  | { readonly basic: Readonly<Record<"user" | "password", Setting>> }
  | {
      readonly clientCredentials: Readonly<Record<"tokenUrl" | "id" | "secret", Setting>> & {
        readonly scope?: Setting;
      };
    };

/** An HTTP API that is someone else's. */
export interface ServiceDefinition {
  readonly url: Setting;
  readonly auth?: Auth;
  /** As the spec writes them, with `$config.NAME`, `$account` and `$claims.NAME`. */
  readonly headers?: Readonly<Record<string, Scalar>>;
}

/** Where an argument goes in a request. */
export interface Placing {
  readonly in: "path" | "query" | "header" | "body" | "whole-body";
  /** Its name on the wire, if that is another. */
  readonly as?: string;
  readonly join?: string;
  readonly segments?: boolean;
}

export type Paging = "link" | { readonly send: string; readonly from: string } | { readonly page: string };

/** What a `request` tool sends. */
export interface RequestDefinition {
  readonly service: string;
  readonly method: string;
  /** With `{name}` for each argument in it. */
  readonly path: string;
  readonly arguments: Readonly<Record<string, Placing>>;
  /** As the spec writes it, like a service's `headers`. */
  readonly send?: Readonly<Values>;
  readonly encoding?: "form";
  readonly pick?: string;
  readonly paging?: Paging;
}
