import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Browser, chromium } from 'playwright-core';
import { onPath } from './tools';
import { CheckResult } from '../../src/analysis/check';
import { formatReport } from '../../src/report';
import { scratchFolder } from '../input/scratch';
import { NODES, avoiding, check, deployment, failing, hostile, node, orderDependent, passing } from '../report/sample';

const QUIET = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

let browser: Browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: onPath('chromium'), args: QUIET });
});

afterAll(() => browser?.close());

/** With SCREENSHOTS set to a folder, each page is also saved there as a picture. */
async function open(name: string, result: CheckResult, { width = 1100, javaScriptEnabled = true } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, javaScriptEnabled });
  const url = pathToFileURL(join(scratchFolder({ 'report.html': formatReport(result, 'html') }), 'report.html')).href;
  const troubles: string[] = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.url() === url || troubles.push(`loads ${request.url()}`));
  await page.goto(url);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  }
  expect(troubles).toEqual([]);
  return page;
}

test('a failure shows its fixes, its waiting pods, the doors and the nodes, even without scripts', async () => {
  const result = failing();
  const page = await open('report', result, { javaScriptEnabled: false });
  expect(await page.innerText('#findings')).toContain(result.report.findings[0].fixes[0].description);
  expect(await page.innerText('#waiting')).toContain('0/4 nodes are available');
  expect(await page.locator('#doors tr', { hasText: 'shop/cache' }).innerText()).toMatch(/open.*gpu:NoSchedule/s);
  expect(await page.locator('.node:visible').count()).toBe(NODES.length);
  expect(await page.locator('.node', { hasText: 'gpu-a' }).innerText()).toMatch(/cpu\s+6 of 16.*shop\/trainer/s);
});

test('an order-dependent verdict shows a run that fits beside one that does not', async () => {
  const [good, bad] = await (await open('order', orderDependent())).locator('.runs .card').allInnerTexts();
  expect(good).not.toContain('waits');
  expect(bad).toContain('shop/large waits');
});

test('the what-ifs are listed, and the page fits a phone', async () => {
  const page = await open('phone', passing(), { width: 390 });
  expect(await page.innerText('#what-ifs')).toMatch(/drain .*schedulable/s);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
});

test('a name that holds <script> is shown as text', async () => {
  const page = await open('hostile', hostile());
  for (const section of ['#findings', '#waiting', '#doors', '#nodes']) {
    expect(await page.innerText(section)).toContain('<script>document.title="run"</script>');
  }
  expect(await page.locator('script').count()).toBe(1);
  expect(await page.title()).toMatch(/^Failed/);
});

test('5,000 nodes with 60,000 pods open folded, and any node can be found', async () => {
  const nodes = Array.from({ length: 5000 }, (_, index) => node(`node-${index}`, { zone: 'abc'[index % 3], pool: `pool-${index % 4}` }));
  const apps = Array.from({ length: 300 }, (_, index) => deployment(`app-${index}`, { replicas: 200, cpu: '250m', pod: avoiding(`app-${index}`) }));
  const page = await open('large', check(apps, nodes));
  expect(await page.locator('.node').count()).toBe(5000);
  expect(await page.locator('.group[open]').count()).toBe(0);
  await page.fill('#filter', 'node-4999');
  expect(await page.innerText('#matches')).toBe('1 of 5000 nodes');
  expect(await page.locator('.node:not([hidden])').innerText()).toMatch(/^node-4999/);
  await page.fill('#filter', 'shop/app-299');
  expect(await page.innerText('#matches')).toBe('200 of 5000 nodes');
});
