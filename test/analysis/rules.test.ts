import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '../../src/analysis/rules';

test('the manual lists every rule id, and no other', () => {
  const section = readFileSync(join(__dirname, '../../docs/verdicts.md'), 'utf8').split('## Rule ids')[1];
  const listed = [...section.matchAll(/^\| `(.+)` \| (.+)\. \|$/gm)].map(([, id, summary]) => [id, summary]);
  expect(listed).toEqual(Object.entries(RULES).map(([id, { summary }]) => [id, summary]));
});
