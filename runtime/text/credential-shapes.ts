const SHAPE = /(?<![A-Za-z\d])(?:sk-|xai-|gsk_|gh[pousr]_|AIza)[\w-]{16}/;

/** Whether the text is, or holds, something shaped like a credential. */
export function hasCredential(text: string): boolean {
  return SHAPE.test(text);
}
