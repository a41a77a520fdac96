import { AT_ONCE } from "./gathering.js";

/**
 * Callers that ask the same question at the same moment get one answer. The read begins only after the last of them
 * has asked, so it sees all that was committed before any of them arrived: nothing is cached.
 */
export class SharedReads {
  readonly #gathering = new Map<string, Promise<unknown>>();

  /** The answer is shared, so nobody may change it. */
  read<T>(question: string, read: () => Promise<T>): Promise<Readonly<T>> {
    const gathering = this.#gathering.get(question);
    if (gathering) return gathering as Promise<T>;
    const answer = new Promise<void>(AT_ONCE).then(() => {
      this.#gathering.delete(question);
      return read();
    });
    this.#gathering.set(question, answer);
    return answer;
  }
}
