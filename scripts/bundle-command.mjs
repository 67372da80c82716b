// Bundles the `midwatch` command, since Node's loading of several hundred small files is most of a short command's time.
// Not with esbuild, which turns each top-level `const` into `var`: V8 then runs the maths a fifth slower.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

/** Most commands load these. The other packages load from node_modules when they are needed. */
const BUNDLED = ['@exodus/bytes', 'commander', 'luxon', 'ml-matrix', 'rxjs', 'windows-iana', 'yaml', 'zod'];
/** Zod's messages in other languages are a third of it, and are never shown. */
const englishOnly = {
  name: 'english-only',
  load: { filter: { id: /zod.v4.locales.index\.js$/ }, handler: () => 'export {}' },
};
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const external = Object.keys(dependencies).filter((name) => !BUNDLED.includes(name));

rmSync('dist/bundle', { recursive: true, force: true });
await build({
  input: { 'cli/main': 'src/cli/main.ts' },
  platform: 'node',
  transform: { target: 'node20.19' },
  // Node would be given its CommonJS build, from which nothing can be left out.
  resolve: { mainFields: ['module', 'main'], alias: { rxjs: resolve('node_modules/rxjs/dist/esm/index.js') } },
  external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
  output: {
    dir: 'dist',
    chunkFileNames: 'bundle/[name]-[hash].js',
    comments: { jsdoc: false },
    // Nearly every command reads a config. What that needs would otherwise be thirty chunks.
    codeSplitting: { groups: [{ name: 'config', test: /src.config.load-config\.ts$/ }] },
  },
  plugins: [englishOnly],
});
// A linked `midwatch` command must stay runnable after a rebuild.
chmodSync('dist/cli/main.js', 0o755);
