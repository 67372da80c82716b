// Bundles the `midwatch` command, since Node's loading of several hundred small files is most of a short command's time.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Most commands load these. The other packages load from node_modules when they are needed. */
const BUNDLED = ['@exodus/bytes', 'commander', 'luxon', 'rxjs', 'windows-iana', 'yaml', 'zod'];
/** Zod's messages in other languages are a third of it, and are never shown. */
const englishOnly = {
  name: 'english-only',
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {}' })),
};
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist/bundle', { recursive: true, force: true });
await build({
  entryPoints: { 'cli/main': 'src/cli/main.ts' },
  outdir: 'dist',
  chunkNames: 'bundle/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  conditions: ['es2015'],
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  plugins: [englishOnly],
  // The packages written for CommonJS ask for Node's own modules this way.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
});
// A linked `midwatch` command must stay runnable after a rebuild.
chmodSync('dist/cli/main.js', 0o755);
