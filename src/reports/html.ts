/** Markup that is safe to put in a page. Only `html` makes it, so users' text cannot pose as it. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;

export type Content = Html | string | number | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template for HTML or SVG that escapes every value, except the results of other `html` templates. */
export const html = (parts: TemplateStringsArray, ...values: readonly Content[]): Html =>
  new Markup(parts.map((part, index) => part + render(values[index] ?? '')).join(''));

const STYLE = html`
  :root { color-scheme: light; print-color-adjust: exact; }
  body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: #1c2430; }
  h1 { font-size: 1.6rem; }
  h2 { font-size: 1.15rem; margin: 2.2rem 0 0.4rem; break-after: avoid; }
  p { max-width: 48rem; color: #454f5e; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.2rem 1.2rem 0.2rem 0; border-bottom: 1px solid #dde1e7; text-align: left; }
  .number { text-align: right; }
  figure, tr { break-inside: avoid; }
  figure { margin: 1.4rem 0; }
  figcaption { font-weight: 600; }
  figure > svg { display: block; width: 100%; height: auto; font-size: 12px; }
  .legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0; padding: 0; list-style: none; font-size: 0.85rem; }
  @media print { body { margin: 0; font-size: 11px; } }`;

/** A whole page that needs no other file, and that may neither run nor fetch anything. */
export const page = (title: string, body: Content, style: Content = ''): string =>
  html`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}${style}</style>
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`.text;
