/** One line of `rigcal doctor`. Something is missing where there is a fix. */
export interface Finding {
  readonly subject: string;
  readonly found: string;
  readonly fix?: string;
}
