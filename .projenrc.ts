import { cdk8s, javascript } from 'projen';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-placement',
  description: 'Say where pods belong in cdk8s, and learn at synth whether they would stay Pending, why, and what to change.',
  keywords: ['cdk8s', 'kubernetes', 'scheduler', 'affinity', 'taints', 'gitops'],
  author: 'The cdk8s-placement authors',
  authorAddress: 'https://github.com/cdk8s-placement',
  authorOrganization: true,
  repositoryUrl: 'https://github.com/cdk8s-placement/cdk8s-placement.git',
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',

  packageManager: javascript.NodePackageManager.NPM,
  projenrcTs: true,
  // Later projen releases, and the release tooling, need Node.js 22.
  projenVersion: '0.103.25',
  release: false,
  github: false,
  sampleCode: false,
  minNodeVersion: '20.19.0',
  jsiiVersion: '~5.9.0',
  typescriptVersion: '~5.9.0',
  cdk8sVersion: '2.70.106',
  constructsVersion: '10.3.0',

  bin: { 'cdk8s-placement': 'lib/cli/main.js' },
  bundledDeps: [
    'commander@^14',
    'fastest-levenshtein',
    'js-yaml@^5',
    'picocolors',
    'shell-quote',
    'tinyglobby',
    'whatwg-encoding@^3',
    'wrap-ansi@^7',
    'write-file-atomic@^7',
  ],
  devDeps: [
    '@swc/core',
    '@swc/jest',
    '@types/shell-quote',
    '@types/whatwg-encoding',
    '@types/wrap-ansi@^3',
    '@types/write-file-atomic',
    'ajv',
    'cdk8s-cli',
    'cdk8s-plus-27',
    'cdk8s-plus-33',
    'esbuild',
    'fast-check@^4',
    'playwright-core',
    'tsx',
  ],
  docgenFilePath: 'docs/api.md',
  publishToPypi: { distName: 'cdk8s-placement', module: 'cdk8s_placement' },
  publishToMaven: { javaPackage: 'org.cdk8s.placement', mavenGroupId: 'io.github.cdk8s-placement', mavenArtifactId: 'cdk8s-placement' },
  publishToGo: { moduleName: 'github.com/cdk8s-placement/cdk8s-placement-go' },
  stability: 'experimental',
  depsUpgrade: false,
  jestOptions: { junitReporting: false, updateSnapshot: javascript.UpdateSnapshot.NEVER },
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'examples'], commandOptions: { fix: false } },
  gitignore: ['/examples/**/dist/'],
  npmIgnoreOptions: { ignorePatterns: ['/.ci/', '/examples/', '/docs/*.png'] },
});

project.package.addVersion('0.1.0');
// An install from a git URL has no lib/ unless this builds it.
project.setScript('prepare', 'projen compile');

project.compileTask.reset('jsii --fail-on-warnings');
// Loading some two hundred small files would take longer than a small check does, so each entry point becomes one file.
const bundle = 'esbuild --bundle --platform=node --packages=external --log-level=warning';
project.compileTask.exec(`${bundle} src/index.ts --outfile=lib/index.js`);
project.compileTask.exec(`${bundle} src/cli/main.ts --outfile=lib/cli/main.js`);

const packageJson = project.package.file;
packageJson.addOverride('jest.collectCoverage', false);
packageJson.addOverride('jest.testTimeout', 120_000);
packageJson.addOverride('jest.transform', { '^.+\\.[t]sx?$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] });
packageJson.addOverride('jest.moduleNameMapper', { '^cdk8s-placement$': '<rootDir>/src' });
project.deps.removeDependency('ts-jest');

project.testTask.reset('jest --ci', { receiveArgs: true });
project.addTask('typecheck', { description: 'Type-check the source', exec: 'tsc --noEmit --incremental false --composite false' });
project.addTask('conformance', { description: 'Hold the checker to a real control plane', exec: 'tsx test/conformance/main.ts', receiveArgs: true });
project.addTask('conformance:promises', {
  description: 'Hold the constructs to their promises on a real control plane',
  exec: 'jest --ci --runInBand --testMatch "<rootDir>/test/conformance/promises/*.real.ts"',
  receiveArgs: true,
});
project.addTask('e2e', {
  description: 'Test the packed library with cdk8s-cli, Helm, Kustomize and Chromium',
  exec: 'jest --ci --runInBand --testMatch "<rootDir>/test/e2e/*.e2e.ts"',
  receiveArgs: true,
});
project.addTask('benchmark', { description: 'Time the checker against kube-scheduler', exec: 'tsx test/benchmark/main.ts', receiveArgs: true });
project.addTask('example', { description: 'Synthesize an example', exec: 'tsx --tsconfig examples/tsconfig.json', receiveArgs: true });

// Each layer may import only from those after it.
const layers = [['constructs', 'cli'], ['report'], ['analysis'], ['scheduler'], ['inventory', 'workloads'], ['input'], ['kubernetes']];
project.eslint!.addRules({
  'import/no-restricted-paths': ['error', {
    zones: layers.slice(1).map((layer, index) => ({
      target: layer.map((folder) => `src/${folder}`),
      from: layers.slice(0, index + 1).flat().map((folder) => `src/${folder}`),
    })).concat({ target: ['src/cli'], from: ['src/constructs'] }),
  }],
  'import/no-cycle': 'error',
  'import/no-unresolved': ['error', { ignore: ['^cdk8s-placement$'] }],
  'no-bitwise': 'off',
  '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
});
project.eslint!.addOverride({
  files: ['src/**'],
  rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
});
project.eslint!.addOverride({
  files: layers.flat().filter((folder) => folder !== 'constructs').map((folder) => `src/${folder}/**`),
  rules: { 'no-restricted-imports': ['error', 'cdk8s', 'constructs'] },
});

project.synth();
