import { IDENTITY } from '@rigcal/geometry';
import type { Result } from '../result-schema';
import { isTrusted } from '../sensor-schema';
import { listed } from '../table';
import type { Views } from '../views';
import { html, type Content } from './markup';
import type { CloudData } from './page-data';
import { colourOf, figureData, section, sensorName } from './parts';

function packed(view: Float32Array): string {
  const xyz = new Float32Array((view.length / 4) * 3);
  for (let at = 0; at < xyz.length; at++) xyz[at] = view[at + Math.floor(at / 3)];
  return Buffer.from(xyz.buffer).toString('base64');
}

export function cloudsSection(result: Result, views: Views): Content {
  const lidars = result.sensors.filter(({ frame }) => views.has(frame));
  const startOf = (frame: string) =>
    result.check
      ? result.check.sensors.find((sensor) => sensor.frame === frame)?.deployed
      : lidars.find((sensor) => sensor.frame === frame)?.guess;
  const clouds = [result.reference_frame, ...lidars.map(({ frame }) => frame)].flatMap((name): CloudData[] => {
    const [view, sensor] = [views.get(name), lidars.find(({ frame }) => frame === name)];
    if (!view?.length) return [];
    const [before, after] = [startOf(name), sensor].map((placed) => placed?.T_reference_sensor ?? IDENTITY);
    const calibrated = !sensor || isTrusted(sensor);
    return [{ name, colour: colourOf(result, name), points: packed(view), before, after, calibrated }];
  });
  if (clouds.length === 0) return undefined;

  const unplaced = lidars.map(({ frame }) => frame).filter((frame) => !startOf(frame));
  const lead = [
    clouds.length > 1
      ? `Before: placed by ${result.check ? 'the deployed calibration' : 'the guess'}. After: by this result.`
      : 'The rig has one LiDAR, so there is nothing to compare: this is what it saw.',
    unplaced.length > 0 && ` Nothing placed ${listed(unplaced)} beforehand, so "before" uses the reference's own pose.`,
  ];
  const toggles = clouds.map(
    ({ name, calibrated }, index) =>
      html`<label>
        <input type="checkbox" data-cloud="${index}" checked />
        ${sensorName(result, name)} ${!calibrated && html`<span class="muted">not calibrated</span>`}
      </label>`,
  );
  const viewer = html`<div class="viewer">
    <div class="bar">
      <span class="switch" ${clouds.length === 1 && 'hidden'}>
        <button data-stage="before" aria-pressed="false">Before</button>
        <button data-stage="after" aria-pressed="true">After</button>
      </span>
      <span class="switch">
        <button data-look="oblique">3D</button><button data-look="above">Above</button
        ><button data-look="side">Side</button>
      </span>
      <label>Cut above <input type="range" data-cut min="0" max="1" step="0.01" value="1" /></label>
      <button data-save>Save as PCD</button>
    </div>
    <div class="scene">${figureData('clouds', clouds)}</div>
    <div class="bar">${toggles} <span class="muted hint">Drag to turn · right-drag to move · scroll to zoom</span></div>
  </div>`;
  return section('The clouds', lead, viewer);
}
