import { readFileSync } from 'node:fs';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

/** A module's text, as the body of a SCADA's script. `path` starts from this folder. */
export const scriptOf = (path) => read(path).replaceAll(/^export /gm, '');

/** Statements that end with `show`, which takes each view. `host` and `acknowledge` are expressions. */
export const browserScript = ({ product, host, acknowledge }) => `${scriptOf('draw.mjs')}
const css = ${JSON.stringify(read('screen.css').replaceAll(/\s+/g, ' '))};
const show = mountScreen(${host}, { css, product: '${product}', acknowledge: ${acknowledge} });`;
