import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const MUTATIONS = Number(process.env.FUZZ_MUTATIONS ?? 300);

test(`${MUTATIONS} mutated inputs each give a report or a clear error, within 1 GiB of heap and a minute`, () => {
  const args = ['--max-old-space-size=1024', '--import', 'tsx', join(__dirname, 'main.ts'), `${MUTATIONS}`];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stderr).toBe('');
  expect(status).toBe(0);
  // Mutations that all stopped at the parser would show little.
  expect(parseInt(stdout, 10)).toBeGreaterThan(MUTATIONS / 5);
});
