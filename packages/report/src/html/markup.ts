/** Safe as text and within a quoted attribute, in HTML and XML alike. */
export const escapeMarkup = (text: string): string => text.replace(/[&<>"']/g, (sign) => ENTITIES[sign]);

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** HTML that is already safe. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  return content || content === 0 ? escapeMarkup(String(content)) : '';
}

/** Whatever is put in is escaped, unless it is Markup itself. */
export const html = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...contents.map(render)));
