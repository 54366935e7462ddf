import { expect, it } from '@jest/globals';
import { ProgressDisplay } from './progress';

function shown(isTTY, script) {
  let [text, time] = ['', 0];
  const display = new ProgressDisplay({ isTTY, columns: 30, write: (more) => (text += more) }, () => time);
  for (const [at, event] of script) {
    time = at;
    display.show(event);
  }
  display.clear();
  return text;
}
const progress = (task, fraction) => ({ event: 'progress', task, fraction });
const warning = (text) => ({ event: 'notice', level: 'warning', text });

it('logs a line every five seconds, however often it hears of progress', () => {
  const script = Array.from({ length: 101 }, (_, step) => [125 * step, progress('reading', step / 100)]);
  expect(shown(false, script)).toBe('reading 40%\nreading 80%\n');
});

it('logs a new task at once in a long run, and nothing in a short one', () => {
  const script = (time) => [
    [time, progress('reading', 0.9)],
    [time + 1, progress('reading', 1)],
    [time + 2, progress('fitting', 0)],
  ];
  expect(shown(false, script(6000))).toBe('reading 90%\nfitting 0%\n');
  expect(shown(false, script(1000))).toBe('');
});

it('keeps one line on a terminal, cut to its width, below the notices, and removes it at the end', () => {
  const script = [
    [0, progress('reading', 0.5)],
    [1, progress('fitting a very long name', 0)],
    [2, warning('a gap')],
  ];
  const draws = shown(true, script).split('\r\x1b[K').slice(1);
  const both = 'reading 50%, fitting a very l';
  expect(draws).toEqual(['reading 50%', both, 'warning: a gap\n', both, '']);
});

it('names a backend once, however many nodes took it', () => {
  const done = (node) => [0, { event: 'work_done', node, backend: 'gpu', adapter: 'H200' }];
  expect(shown(false, [done('gpu_odometry'), done('map_registration')])).toBe('backend: gpu (H200)\n');
});
