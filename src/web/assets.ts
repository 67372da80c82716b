import { readFile } from 'node:fs/promises';
import type { Hono } from 'hono';
import { packagePath } from '../files/package-path.js';
import { html } from '../reports/html.js';

const PAGES = [
  { name: 'board', path: '/', title: 'Midwatch board' },
  { name: 'operator', path: '/operator', title: 'Midwatch check-in' },
];

const shell = (name: string, title: string): string =>
  html`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/${name}.css">
<script type="module" src="/assets/${name}.js"></script>
</head>
<body></body>
</html>
`.text;

/** The pages hold no data, so they need no sign-in. */
export async function mountAssets(app: Hono): Promise<void> {
  const serve = async (file: string, type: string): Promise<void> => {
    const text = await readFile(packagePath(`dist/web/assets/${file}`), 'utf8');
    app.get(`/assets/${file}`, (c) => c.body(text, 200, { 'content-type': `${type}; charset=utf-8` }));
  };
  await serve('icon.svg', 'image/svg+xml');
  for (const { name, path, title } of PAGES) {
    app.get(path, (c) => c.html(shell(name, title)));
    await serve(`${name}.js`, 'text/javascript');
    await serve(`${name}.css`, 'text/css');
  }
}
