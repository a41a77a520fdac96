import type { ExtensionContext } from "./extension.js";
import type { RecordPages } from "./record-pages.js";

export type { RecordPages };

type Texts = Readonly<Record<string, string | undefined>>;

/** One request of someone who is signed in. A POST has passed the CSRF check. */
export interface Visit {
  /** The name under which the visitor's rows are stored. */
  readonly account: string;
  /** The named parts of the page's path. */
  readonly params: Texts;
  readonly query: Texts;
  readonly form: Texts;
  /** The bytes of each uploaded file, by the name of its input. */
  readonly files: Readonly<Record<string, Buffer | undefined>>;
  /**
   * English words in the visitor's language, with each `{name}` filled in. In `"{count} day|{count} days"`, `count`
   * chooses.
   */
  t(words: string, values?: Readonly<Record<string, unknown>>): string;
}

/** A template that is rendered inside the console's layout. */
export interface View {
  /** The name of a file in `views`, without `.hbs`. */
  readonly view: string;
  readonly title: string;
  readonly data?: object;
  readonly status?: number;
  /** The path of the navigation entry that the page belongs to, if its own path does not start with that. */
  readonly section?: string;
}

export interface Redirect {
  /** A path from the console's root. Without one, the visitor goes back to the page that sent the form. */
  readonly redirect?: string;
  /** Shown once, at the top of the next page. */
  readonly notice?: string;
}

export interface Download {
  /** The file's name, whose ending gives its type. */
  readonly download: string;
  readonly body: string | Buffer;
}

/** Asks before anything is done. On a yes, the same form comes again with `form._confirmed` set. */
export interface Question {
  readonly question: string;
}

export type Answer = View | Redirect | Download | Question;

/** A `ToolError` from `get` becomes an error page. One from `post` is shown with the form, which stays as typed. */
export interface ConsolePage<Context = ExtensionContext, Visiting = Visit> {
  /** From the console's root, such as `/reports/:id`. */
  readonly path: string;
  /** Anyone else is refused. */
  readonly for: "accounts" | "owner" | "everyone";
  /** Gives the page an entry in the navigation. The console opens at the first one. */
  readonly navigation?: { readonly label: string; readonly icon: string };
  /** Lets `post` take a `multipart/form-data` form whose files have up to this many bytes. */
  readonly maxUploadBytes?: number;
  get?(visit: Visiting, context: Context): Promise<Answer>;
  post?(visit: Visiting, context: Context): Promise<Answer>;
}

/** What one server adds to the console. */
export interface ConsoleExtension {
  readonly pages?: readonly ConsolePage[];
  /** A folder of Handlebars templates, each of which is also a partial of the others. */
  readonly views?: URL;
  /** A style sheet that follows the console's own. */
  readonly styles?: URL;
  /** For each text of the pages, and each name or choice of the spec, its Simplified Chinese or better English. */
  readonly translations?: Partial<Record<"en" | "zh", Readonly<Record<string, string>>>>;
  /** `false` leaves a record out of the console's own pages. */
  readonly records?: Readonly<Record<string, false | RecordPages>>;
}
