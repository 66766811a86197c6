import { checkManifests } from '../../src/analysis/check';
import { withProgress } from '../../src/cli/progress';
import { inputOf, nodes, replicaSet } from '../analysis/builders';

function writtenDuring(milliseconds: number, isTTY: boolean, paths: string[] = [__filename]) {
  jest.useFakeTimers();
  jest.replaceProperty(process, 'env', { TERM: 'xterm' });
  const write = jest.fn();
  withProgress(paths, (onProgress) => {
    jest.advanceTimersByTime(milliseconds);
    onProgress?.('drain node-1');
    onProgress?.('drain node-2');
    jest.advanceTimersByTime(milliseconds);
    onProgress?.();
  }, { isTTY, columns: 80, write });
  jest.useRealTimers();
  jest.restoreAllMocks();
  return write.mock.calls.flat();
}

test('long work shows on a terminal, not too often, and is cleared at the end', () => {
  expect(writtenDuring(2000, true)).toEqual(['\r\u001b[K… 2 s, drain node-1', '\r\u001b[K… 4 s, drain node-2', '\r\u001b[K']);
});

test('short work shows nothing, and nor does any work on a pipe', () => {
  expect(writtenDuring(200, true)).toEqual([]);
  expect(writtenDuring(2000, false)).toEqual([]);
});

test('input of unknown size shows at once, since nothing can be drawn while it is parsed', () => {
  expect(writtenDuring(0, true, ['-'])).toEqual(['\r\u001b[K… 0 s, reading the input', '\r\u001b[K']);
});

test('one long run is heard from all along', () => {
  const onProgress = jest.fn();
  checkManifests({ ...inputOf(nodes(20), [replicaSet('web', { replicas: 2000, cpu: '10m' })]), onProgress }).layout();
  expect(onProgress.mock.calls.length).toBeGreaterThan(30);
});
