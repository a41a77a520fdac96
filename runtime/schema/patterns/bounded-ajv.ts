import type { Ajv, Options } from "ajv";
import formats from "ajv-formats";
import { DECIMAL } from "../decimal.js";
import { boundedPattern } from "./bounded-pattern.js";

/** Ajv reads `code` only to write standalone validators. */
const regExp = Object.assign((source: string, flags: string) => boundedPattern(source, flags), { code: "" });

/** Of the formats, only this one can take more than linear time. */
const URL_FORMAT = formats.default.get("url") as RegExp;

/** An Ajv with every format, which no text can stall. */
export function boundedAjv(Dialect: new (options: Options) => Ajv, options: Options): Ajv {
  const ajv = new Dialect({ ...options, code: { regExp } });
  formats.default(ajv);
  return ajv.addFormat("decimal", DECIMAL).addFormat("url", boundedPattern(URL_FORMAT.source, URL_FORMAT.flags).test);
}
