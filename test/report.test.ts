import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { withheld } from '@rigcal/evidence';
import { readCloud } from '@rigcal/recording';
import { readResult, writeResult } from '@rigcal/report';
import { smallRig, writeBag } from '@rigcal/sim';
import { chromium } from 'playwright-core';
import { program } from '../tools/programs.js';
import { createWorkspace } from './testing/workspace';

const { path, rigcal } = createWorkspace();
const SIDE = `</script><b id="bold">side</b> <!-- & 'x'`;

let browser, page;
const complaints = [];

async function open(folder) {
  const opened = await browser.newPage({ offline: true, viewport: { width: 900, height: 800 } });
  const url = pathToFileURL(path(folder, 'report.html')).href;
  opened.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  opened.on('pageerror', (error) => complaints.push(error.message));
  opened.on('request', (request) => request.url() !== url && complaints.push(request.url()));
  await opened.goto(url);
  return opened;
}

beforeAll(async () => {
  const [top, side, imu] = smallRig().sensors;
  await writeBag({ ...smallRig(), sensors: [top, { ...side, frame: SIDE, topic: '/side' }, imu] }, path('rig.mcap'));
  expect(rigcal('calibrate', 'rig.mcap', '--out', 'out', '--backend', 'cpu', '--reference', 'lidar_top').status).toBe(
    0,
  );
  const { path: executablePath, env } = program('chromium');
  browser = await chromium.launch({ executablePath, env, args: ['--enable-unsafe-swiftshader'] });
  page = await open('out');
});
afterEach(() => expect(complaints.splice(0)).toEqual([]));
afterAll(() => browser?.close());

const picture = () => page.locator('.scene canvas').evaluate((canvas) => canvas.toDataURL());
const press = (name) => page.getByRole('button', { name, exact: true }).click();

it('opens with no network, gives the verdict first, and draws every chart', async () => {
  expect(await page.locator('main > :first-child h1').textContent()).toMatch(/^Every sensor is calibrated/);
  const drawn = await page.locator('figure:has(svg circle) > figcaption').allTextContents();
  const ofEachSensor = ['Controls', 'Convergence by round'];
  expect(drawn).toEqual(['From above', 'From the front', ...ofEachSensor, ...ofEachSensor]);
});

it("keeps a frame's name as text", async () => {
  expect(await page.locator('.verdict .sensor').allTextContents()).toContain(SIDE);
  expect(await page.locator('svg text').allTextContents()).toContain(SIDE);
  expect(await page.locator('#bold').count()).toBe(0);
});

it('switches the clouds between before and after', async () => {
  const after = await picture();
  await press('Before');
  expect((await picture()) === after).toBe(false);
  await press('After');
  expect((await picture()) === after).toBe(true);
});

it('turns, zooms, cuts and hides the clouds', async () => {
  const drag = async () => {
    await page.locator('.scene canvas').hover();
    await page.mouse.down();
    await page.locator('.scene canvas').hover({ position: { x: 100, y: 200 } });
    await page.mouse.up();
  };
  const actions = [
    drag,
    () => page.mouse.wheel(0, -300),
    () => press('Side'),
    () => page.getByRole('slider').fill('0.5'),
    () => page.getByRole('checkbox').last().uncheck(),
  ];
  for (const act of actions) {
    const before = await picture();
    await act();
    await page.waitForFunction((old) => document.querySelector('canvas').toDataURL() !== old, before);
  }
  await page.getByRole('checkbox').last().check();
});

/** The share of the side LiDAR's points that fall in a 20 cm cell with one of the reference's. */
async function overlapOfSaved(stage) {
  await press(stage);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save as PCD')]);
  const file = path(download.suggestedFilename());
  await download.saveAs(file);
  const { points, beams } = await readCloud(file);
  const rows = readFileSync(file).subarray(-16 * beams.length);
  const cells = [[], []];
  beams.forEach((_, index) => {
    const cell = Array.from(points.subarray(4 * index, 4 * index + 3), (value) => Math.floor(value / 0.2));
    cells[rows.readUInt32LE(16 * index + 12)].push(cell.join());
  });
  const seen = new Set(cells[0]);
  return cells[1].filter((cell) => seen.has(cell)).length / cells[1].length;
}

it('saves a merged PCD in which the clouds meet after, and not before', async () => {
  expect(await overlapOfSaved('After')).toBeGreaterThan(0.4);
  expect(await overlapOfSaved('Before')).toBeLessThan(0.15);
});

it('gives no value for a sensor that was not calibrated, and needs no clouds', async () => {
  const result = await readResult(path('out', 'result.json'));
  const [side, imu] = result.sensors;
  const sensors = [
    { ...side, ...withheld('fail', ['It wobbles.'], []) },
    { ...imu, ...withheld('inconclusive', ['It is silent.'], []), evidence: null },
  ];
  await writeResult(path('failed'), { ...result, verdict: 'fail', sensors });
  const failed = await open('failed');
  expect(await failed.locator('h1').textContent()).toContain(`Do not use the calibration of ${SIDE}`);
  expect(await failed.locator('.axes, canvas').count()).toBe(0);
  expect(await failed.locator('section', { hasText: 'What to record next' }).textContent()).toContain('It wobbles.');
});
