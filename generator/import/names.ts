import { bareName, kebabCase } from "../names.js";

const LONGEST_NAME = 40;

/** The words of a text in lower case, joined by hyphens. It begins with `noun` if they do not begin with a letter. */
export function identifier(text: string, noun: string, longest: number = LONGEST_NAME): string {
  const words = kebabCase(text.normalize("NFD").replace(/\p{M}/gu, ""));
  return (/^[a-z]/.test(words) ? words : `${noun}-${words}`).slice(0, longest).replace(/-$/, "");
}

export const snakeName = (text: string, noun: string, longest?: number): string =>
  identifier(text, noun, longest).replaceAll("-", "_");

/** Hands out names of which no two collide, by giving a number to the later one. */
export class NameBook {
  readonly #taken = new Set<string>();

  constructor(
    private readonly longest: number = LONGEST_NAME,
    private readonly fold: (name: string) => string = bareName,
  ) {}

  has(name: string): boolean {
    return this.#taken.has(this.fold(name));
  }

  claim(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.has(name); count++)
      name = `${wanted.slice(0, this.longest - 1 - String(count).length).replace(/_$/, "")}_${count}`;
    this.#taken.add(this.fold(name));
    return name;
  }
}
