import { BufferAttribute, BufferGeometry, Points, PointsMaterial } from 'three';
import type { CloudData } from '../src/html/page-data';
import { mergedPcd } from './pcd';
import { showClouds, type Look } from './scene';

type Stage = 'before' | 'after';

function toPoints({ name, colour, points, calibrated }: CloudData): Points {
  const bytes = Uint8Array.from(atob(points), (character) => character.charCodeAt(0));
  const geometry = new BufferGeometry().setAttribute(
    'position',
    new BufferAttribute(new Float32Array(bytes.buffer), 3),
  );
  const material = new PointsMaterial({ color: colour, size: 1.2, sizeAttenuation: false });
  return Object.assign(new Points(geometry, material), { name: calibrated ? name : `${name} (not calibrated)` });
}

function download(name: string, content: Blob): void {
  Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(content) }).click();
}

export function startViewer(data: readonly CloudData[], place: Element): void {
  const all = (selector: string) => [...document.querySelectorAll<HTMLInputElement>(`.viewer ${selector}`)];
  const on = (event: string, selector: string, act: (control: HTMLInputElement) => void) =>
    all(selector).forEach((control) => control.addEventListener(event, () => act(control)));
  const clouds = data.map(toPoints);
  let shown: Stage;
  function arrange(stage: Stage): void {
    shown = stage;
    clouds.forEach(({ position, quaternion }, index) => {
      position.fromArray(data[index][stage].translation);
      quaternion.fromArray([...data[index][stage].rotation]);
    });
    for (const button of all('[data-stage]')) button.ariaPressed = String(button.dataset.stage === stage);
  }

  arrange('after');
  const scene = showClouds(clouds, place);
  if (!scene) place.append('This browser has no WebGL, so it cannot draw the clouds. They can still be saved.');
  scene?.look('oblique');

  on('click', '[data-stage]', ({ dataset }) => {
    arrange(dataset.stage as Stage);
    scene?.draw();
  });
  on('click', '[data-look]', ({ dataset }) => scene?.look(dataset.look as Look));
  on('input', '[data-cut]', ({ valueAsNumber }) => scene?.cut(valueAsNumber));
  on('change', '[data-cloud]', ({ dataset, checked }) => {
    clouds[Number(dataset.cloud)].visible = checked;
    scene?.draw();
  });
  on('click', '[data-save]', () => download(`merged-${shown}.pcd`, mergedPcd(clouds.filter(({ visible }) => visible))));
}
