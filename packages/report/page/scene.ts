import { Box3, Group, OrthographicCamera, Plane, Scene, Vector3, WebGLRenderer, type Points } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { uprightAxes } from './level';

const LOOKS = { oblique: [-0.42, -0.68, 0.6], above: [0, -0.001, 1], side: [0, -1, 0] };
export type Look = keyof typeof LOOKS;

interface CloudScene {
  draw(): void;
  look(from: Look): void;
  /** Hides what lies above a share of the scene's height. */
  cut(share: number): void;
}

const SAMPLE_STEP = 12;

/** Some of the points, where the scene shows them. */
const sampleOf = (clouds: readonly Points[]): Vector3[] =>
  clouds.flatMap((cloud) => {
    const { position } = cloud.geometry.attributes;
    return Array.from({ length: Math.ceil(position.count / SAMPLE_STEP) }, (_, index) =>
      cloud.localToWorld(new Vector3().fromBufferAttribute(position, SAMPLE_STEP * index)),
    );
  });

/** A few far returns would otherwise leave the scene a speck. */
function bulkOf(clouds: readonly Points[]): Box3 {
  const points = sampleOf(clouds);
  const sorted = [0, 1, 2].map((axis) => Float32Array.from(points, (point) => point.getComponent(axis)).sort());
  const corner = (share: number) => new Vector3(...sorted.map((values) => values[Math.floor(share * values.length)]));
  return new Box3(corner(0.03), corner(0.97));
}

const sizeOf = (box: Box3): number => Math.max(1, box.getSize(new Vector3()).length());

/** The first cloud is the reference's. Undefined where the browser has no WebGL. It draws only on a change. */
export function showClouds(clouds: readonly Points[], place: Element): CloudScene | undefined {
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('webgl2', { antialias: true, preserveDrawingBuffer: true });
  if (!context) return undefined;
  place.append(canvas);
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setClearColor('#10151d');
  const rig = new Group().add(...clouds);
  const scene = new Scene().add(rig);
  rig.quaternion.copy(uprightAxes(sampleOf([clouds[0]]), sizeOf(bulkOf([clouds[0]]))).invert());

  const bulk = bulkOf(clouds);
  // Alignment shows where the other LiDARs look, which may be a small part of the reference's view.
  const focus = clouds.length > 1 ? bulkOf(clouds.slice(1)) : bulk;
  const [reach, distance] = [0.4 * sizeOf(focus), 20 * sizeOf(bulk)];
  const camera = new OrthographicCamera(-reach, reach, reach, -reach, 0, 2 * distance);
  camera.up.set(0, 0, 1);
  const controls = new OrbitControls(camera, canvas);
  controls.zoomToCursor = true;

  const draw = () => renderer.render(scene, camera);
  controls.addEventListener('change', draw);
  new ResizeObserver(() => {
    renderer.setSize(place.clientWidth, place.clientHeight, false);
    camera.right = (reach * place.clientWidth) / place.clientHeight;
    camera.left = -camera.right;
    camera.updateProjectionMatrix();
    draw();
  }).observe(place);
  return {
    draw,
    look(from) {
      focus.getCenter(controls.target);
      camera.position.fromArray(LOOKS[from]).setLength(distance).add(controls.target);
      controls.update();
    },
    cut(share) {
      const height = bulk.min.z + share * (bulk.max.z - bulk.min.z);
      renderer.clippingPlanes = share < 1 ? [new Plane(new Vector3(0, 0, -1), height)] : [];
      draw();
    },
  };
}
