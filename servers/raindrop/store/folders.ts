import { digestOf } from "./digest.js";

/** The names of a folder and of those around it, outermost first. A feed in no folder has none. */
export type FolderPath = readonly string[];

export const MAX_FOLDER_DEPTH: number = 8;

export interface Folder {
  /** Stands for the path in an address, whatever its names hold. */
  readonly id: string;
  readonly path: FolderPath;
  readonly label: string;
}

const SEPARATOR = " / ";

export const labelOf = (path: FolderPath): string => path.join(SEPARATOR);

export const storedFolder = (path: FolderPath = []): string | null => (path.length > 0 ? JSON.stringify(path) : null);

export const isWithin = (path: FolderPath, outer: FolderPath): boolean => outer.every((name, at) => path[at] === name);

export const folderAt = (path: FolderPath): Folder => ({
  id: digestOf(...path).slice(0, 16),
  path,
  label: labelOf(path),
});

/** Every folder that holds one of the feeds, by name, each before those inside it. */
export function foldersOf(feeds: readonly { readonly folder: FolderPath }[]): Folder[] {
  const paths = feeds.flatMap(({ folder }) => folder.map((_, at) => folder.slice(0, at + 1)));
  const { compare } = new Intl.Collator("en", { numeric: true });
  const inOrder = (a: FolderPath, b: FolderPath): number => {
    const at = a.findIndex((name, at) => name !== b[at]);
    return at < 0 ? -1 : compare(a[at] ?? "", b[at] ?? "");
  };
  return [...new Map(paths.map((path) => [storedFolder(path), path])).values()].sort(inOrder).map(folderAt);
}

/** The path that a person means by a label. The name of an imported folder may itself hold the separator. */
export function pathOf(label: string, known: readonly Folder[]): FolderPath {
  const names = label.split(SEPARATOR).map((name) => name.trim());
  return known.find((folder) => folder.label === label)?.path ?? names.filter(Boolean);
}
