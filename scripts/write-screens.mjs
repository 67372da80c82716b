// Writes the two files that users import into a SCADA. Run it after a change in deploy/screen, node-red or fuxa.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { project } from '../deploy/fuxa/make-project.mjs';
import { flow } from '../deploy/node-red/make-flow.mjs';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

for (const [path, content] of Object.entries({ 'node-red/flow.json': flow, 'fuxa/project.json': project })) {
  const file = inRepository(`deploy/${path}`);
  writeFileSync(file, JSON.stringify(content, null, 2));
  execFileSync(inRepository('node_modules/.bin/biome'), ['format', '--write', file], { cwd: inRepository('') });
}
