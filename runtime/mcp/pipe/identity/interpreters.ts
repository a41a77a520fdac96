/**
 * How an interpreter's command line leads to its script. Each pattern matches one whole argument. For an option with
 * a value, the first group is the value where it is attached; otherwise the value is the next argument.
 */
export interface Interpreter {
  /** The executable's file name, in lower case and without `.exe`. */
  readonly name: RegExp;
  /** Options that leave the next argument alone. Any `--name=value` does so without being listed. */
  readonly flag?: RegExp;
  /** Options whose value says nothing of the script. */
  readonly setting?: RegExp;
  readonly inline?: RegExp;
  readonly module?: RegExp;
  readonly classPath?: RegExp;
  /** A subcommand that may come before the script. */
  readonly command?: RegExp;
  /** More options, and so more code, may follow inline code. */
  readonly inlineRepeats?: boolean;
  /** Added to a script's name when no file has that name. */
  readonly extension?: string;
}

export const INTERPRETERS: readonly Interpreter[] = [
  {
    name: /^node(?:js)?-?\d*$/,
    flag: /^(?:-i|--(?:(?:no|enable|expose|harmony|preserve|use|allow|trace|experimental)[-_][\w-]+|inspect(?:-brk|-wait)?|watch|permission|jitless|(?:pending|throw)-deprecation|(?:cpu-|heap-)?prof))$/,
    setting:
      /^(?:-r|-C|--(?:require|import|loader|conditions|input-type|env-file(?:-if-exists)?|disable-warning|dns-result-order|unhandled-rejections|inspect-port|watch-path|use-largepages|allow-fs-(?:read|write)|trace-(?:event-[\w-]+|require-module)|experimental-(?:loader|policy|default-type|[\w-]*(?:config|file|resolution|isolation))))$/,
    inline: /^(?:-e|-p|-pe|--print|--eval(?:=(.*))?)$/s,
    inlineRepeats: true,
    extension: ".js",
  },
  {
    name: /^(?:python|pypy)[\d.]*[a-z]?$/,
    flag: /^-[bBdEiIOPqRsSuvx]+$/,
    setting: /^(?:-[bBdEiIOPqRsSuvx]*[WX](.+)?|--check-hash-based-pycs)$/s,
    inline: /^-[bBdEiIOPqRsSuvx]*c(.+)?$/s,
    module: /^-[bBdEiIOPqRsSuvx]*m(.+)?$/s,
  },
  {
    name: /^ruby[\d.]*$/,
    flag: /^(?:-[adlnpsvw]+|-W.*|--(?:[my]?jit|verbose|(?:en|dis)able-[\w-]+))$/,
    setting: /^(?:-[adlnpsvw]*[rIE](.+)?|--(?:enable|disable|encoding))$/s,
    inline: /^-[adlnpsvw]*e(.+)?$/s,
    inlineRepeats: true,
  },
  {
    name: /^perl(?:\d[\w.-]*)?$/,
    flag: /^-[aflnpstTUwWX]*(?:[aflnpstTUwWX]|[mM].+|C\w*)$/s,
    setting: /^-[aflnpstTUwWX]*I(.+)?$/s,
    inline: /^-[aflnpstTUwWX]*[eE](.+)?$/s,
    inlineRepeats: true,
  },
  {
    name: /^php[\d.]*$/,
    flag: /^(?:-[nqHe]+|-f|--file)$/,
    setting: /^(?:-[cdz](.+)?|--define|--php-ini)$/s,
    inline: /^(?:-r(.+)?|--run)$/s,
  },
  {
    name: /^deno$/,
    flag: /^(?:-[AERNSWqr]+|--(?:(?:allow|deny|no|unstable)-[\w-]+|unstable|quiet|reload|watch|check|cached-only))$/,
    setting: /^(?:-c|-L|--(?:config|import-map|cert|location|seed|log-level|ext|preload))$/,
    inline: /^eval$/,
    command: /^(?:run|serve)$/,
  },
  {
    name: /^bun$/,
    flag: /^(?:-b|--(?:bun|hot|watch|smol|silent|no-[\w-]+))$/,
    setting: /^(?:-r|-d|--(?:preload|require|import|define|env-file|conditions|tsconfig-override))$/,
    inline: /^(?:-e|-p|--(?:eval|print)(?:=(.*))?)$/s,
    inlineRepeats: true,
    command: /^run$/,
  },
  {
    name: /^javaw?$/,
    flag: /^(?:-jar|-server|-client|--enable-preview|-[DX].+|-(?:[ed]s?a|verbose|javaagent|agentlib|agentpath)(?::.*)?)$/s,
    setting: /^(?:-p|--(?:module-path|add-(?:modules|opens|exports|reads)|enable-native-access|source))$/,
    module: /^(?:-m|--module(?:=(.*))?)$/s,
    classPath: /^(?:-cp|-classpath|--class-path(?:=(.*))?)$/s,
  },
  { name: /^dotnet$/, command: /^exec$/ },
  { name: /^(?:lua|luajit|tclsh|wish|julia|mono|mono-sgen|guile|racket|r|beam\.smp)[\d.-]*$/ },
];
