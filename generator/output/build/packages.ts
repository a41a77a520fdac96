import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A package that is installed in some node_modules. */
export interface InstalledPackage {
  readonly folder: string;
  /** What it is imported as, which an alias makes other than its name. */
  readonly importedAs: string;
  readonly name: string;
  readonly version: string;
  readonly license?: unknown;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
}

const IN_PACKAGE = /^.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)(?=[\\/])/;
const FOR_ONE_SYSTEM = /\b(linux|darwin|win32)\b/;

export function packageOf(file: string): InstalledPackage | undefined {
  const [folder, importedAs] = IN_PACKAGE.exec(file) ?? [];
  if (!folder || !importedAs || !existsSync(join(folder, "package.json"))) return undefined;
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { ...manifest, folder, importedAs: importedAs.replace("\\", "/") };
}

/** It is compiled where it is installed, or brings a binary, or has one package for each system. */
export function isNative({ folder, optionalDependencies = {} }: InstalledPackage): boolean {
  const hasBinary = (inside: string): boolean =>
    readdirSync(inside, { withFileTypes: true }).some((entry) =>
      entry.isDirectory()
        ? entry.name !== "node_modules" && hasBinary(join(inside, entry.name))
        : entry.name.endsWith(".node"),
    );
  return (
    existsSync(join(folder, "binding.gyp")) ||
    Object.keys(optionalDependencies).some((name) => FOR_ONE_SYSTEM.test(name)) ||
    hasBinary(folder)
  );
}

/** The entry of `dependencies` that installs exactly this. */
export function pinned({ importedAs, name, version }: InstalledPackage): string {
  return importedAs === name ? version : `npm:${name}@${version}`;
}

/** Most licences ask that their text goes wherever the code does. */
export function licences(packages: readonly InstalledPackage[]): string {
  const notices = packages.map(({ folder, name, version, license }) => {
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
    return [`== ${name} ${version}${typeof license === "string" ? ` (${license})` : ""}`, ...texts].join("\n\n");
  });
  return `${[...new Set(notices)].toSorted().join("\n\n")}\n`;
}
