import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { PAGES, ROOT, programsOf } from './code-blocks';
import { scratchFolder, writeFiles } from '../input/scratch';

// A block that shows a user's own test runs as a plain program too.
const JEST_GLOBALS = `
globalThis.expect = require('expect').expect;
globalThis.describe = globalThis.test = globalThis.it = (_name, body) => body();
`;

const root = scratchFolder();
const programs = PAGES.flatMap(programsOf).map((program, index) => ({ ...program, main: join(root, `${index}`, 'main.ts') }));
let compiler: ts.Program;

beforeAll(() => {
  programs.forEach(({ main, files, code }) => writeFiles(dirname(main), { ...files, 'main.ts': code }));
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  compiler = ts.createProgram(programs.map(({ main }) => main), {
    strict: true,
    skipLibCheck: true,
    esModuleInterop: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: ['node', 'jest'],
    paths: { 'cdk8s-placement': [join(ROOT, 'src/index.ts')] },
  });
});

/** The program with the library's source in it, so that the tests need no build. */
function bundle(main: string, usesJest: boolean) {
  const outfile = main.replace(/ts$/, 'js');
  const alias = { 'cdk8s-placement': join(ROOT, 'src/index.ts') };
  const tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };
  const banner = { js: usesJest ? JEST_GLOBALS : '' };
  buildSync({ entryPoints: [main], outfile, bundle: true, platform: 'node', packages: 'external', alias, tsconfigRaw, banner });
  return outfile;
}

test('the manual has programs to test', () => {
  expect(programs.length).toBeGreaterThan(0);
});

describe.each(programs)('the program at $place', ({ main, info, code }) => {
  const mustFail = /\bfails\b/.test(info);

  test('compiles', () => {
    const file = compiler.getSourceFile(main);
    const faults = [...compiler.getSyntacticDiagnostics(file), ...compiler.getSemanticDiagnostics(file)];
    expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
  });

  test(mustFail ? 'fails with a message of ours' : 'runs', () => {
    const { status, stderr } = spawnSync(process.execPath, [bundle(main, /\bexpect\(|\btest\(/.test(code))], { cwd: dirname(main), encoding: 'utf8' });
    expect({ status, stderr }).toMatchObject({ status: mustFail ? 1 : 0 });
    expect(stderr).not.toMatch(/TypeError|ReferenceError|Cannot find module/);
  });
});

test.each(PAGES)('the links of %s lead to files', (page) => {
  const targets = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\(([^)#:\s]+)[)#]/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});
