/** What the console calls something, in English and Simplified Chinese. No tool publishes or returns one. */
export interface Label {
  readonly en?: string;
  readonly zh?: string;
}
