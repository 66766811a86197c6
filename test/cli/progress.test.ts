import { withProgress } from '../../src/cli/progress';

function writtenDuring(milliseconds: number, isTTY: boolean) {
  jest.useFakeTimers();
  jest.replaceProperty(process, 'env', { TERM: 'xterm' });
  const write = jest.fn();
  withProgress((onProgress) => {
    jest.advanceTimersByTime(milliseconds);
    onProgress?.('drain node-1');
    onProgress?.('drain node-2');
  }, { isTTY, columns: 80, write });
  jest.useRealTimers();
  jest.restoreAllMocks();
  return write.mock.calls.flat();
}

test('long work shows on a terminal, not too often, and is cleared at the end', () => {
  expect(writtenDuring(2000, true)).toEqual(['\r\u001b[K… drain node-1', '\r\u001b[K']);
});

test('short work shows nothing, and nor does any work on a pipe', () => {
  expect(writtenDuring(200, true)).toEqual([]);
  expect(writtenDuring(2000, false)).toEqual([]);
});
