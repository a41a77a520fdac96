/**
 * One form for every case of every script. Going through upper case joins ß with ss; the last two steps undo what
 * lower-casing does by position (ς) and for Turkish (İ).
 */
export function fold(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replaceAll("i\u0307", "i");
}
