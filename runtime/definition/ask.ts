type ScalarName = "string" | "integer" | "number" | "boolean";

interface Described {
  readonly title?: string;
  readonly description?: string;
}

/** One field of a question. These are the shapes that MCP's forms have. */
export type AskedField =
  | ScalarName
  | (Described & {
      readonly type: "string";
      readonly minLength?: number;
      readonly maxLength?: number;
      readonly default?: string;
    })
  | (Described & {
      readonly type: "integer" | "number";
      readonly minimum?: number;
      readonly maximum?: number;
      readonly default?: number;
    })
  | (Described & { readonly type: "boolean"; readonly default?: boolean })
  | (Described & { readonly type?: "string"; readonly enum: readonly string[]; readonly default?: string })
  | (Described & { readonly type: "string[]"; readonly enum: readonly string[]; readonly default?: readonly string[] });

/** As in a spec, a name that ends in `?` is optional. */
export type AskedFields = Readonly<Record<string, AskedField>>;

type Scalars = { string: string; integer: number; number: number; boolean: boolean };

type AnswerTo<Field> = Field extends ScalarName
  ? Scalars[Field]
  : Field extends { readonly enum: readonly (infer Choice)[] }
    ? Field extends { readonly type: "string[]" }
      ? Choice[]
      : Choice
    : Field extends { readonly type: infer Name extends ScalarName }
      ? Scalars[Name]
      : never;

export type Answers<Fields> = {
  -readonly [Key in keyof Fields as Key extends `${string}?` ? never : Key]: AnswerTo<Fields[Key]>;
} & {
  -readonly [Key in keyof Fields as Key extends `${infer Name}?` ? Name : never]?: AnswerTo<Fields[Key]>;
};

export interface AskOptions {
  /** Names the question in the protocol. A client that knows the name may send the answer with its first request. */
  readonly key?: string;
}

export type Ask = <const Fields extends AskedFields>(
  message: string,
  fields: Fields,
  options?: AskOptions,
) => Promise<Answers<Fields>>;
