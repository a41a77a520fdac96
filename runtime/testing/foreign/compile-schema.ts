import { Ajv, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { boundedAjv } from "../../schema/patterns/bounded-ajv.js";
import { withinBudget } from "../../schema/patterns/bounded-pattern.js";
import { isValues } from "../../schema/schema.js";

// Two tools may give their schemas the same $id.
const OPTIONS = { strict: false, logger: false, ownProperties: true, addUsedSchema: false } as const;
const [DRAFT_7, DRAFT_2020] = [boundedAjv(Ajv, OPTIONS), boundedAjv(Ajv2020, OPTIONS)];

/** The validator of someone else's schema, or why there can be none. MCP's default dialect is 2020-12. */
export function compileSchema(schema: unknown): ValidateFunction | string {
  if (!isValues(schema)) return "it is not an object";
  const { $schema, ...rules } = schema;
  try {
    const validate = (/draft-0[467]/.test(String($schema)) ? DRAFT_7 : DRAFT_2020).compile(rules);
    return new Proxy(validate, { apply: (_, __, [value]) => withinBudget(() => validate(value)) });
  } catch (error) {
    return (error as Error).message;
  }
}
