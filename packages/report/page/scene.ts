import { Box3, PerspectiveCamera, Plane, Scene, Vector3, WebGLRenderer, type Points } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const LOOKS = { oblique: [-0.62, -0.5, 0.6], above: [0, -0.001, 1], side: [0, -1, 0] };
export type Look = keyof typeof LOOKS;

export interface CloudScene {
  draw(): void;
  look(from: Look): void;
  /** Hides what lies above a share of the scene's height. */
  cut(share: number): void;
}

/** A few far returns would otherwise leave the scene a speck. */
function bulkOf(clouds: readonly Points[]): Box3 {
  const points = clouds.flatMap(({ geometry, quaternion, position }) =>
    Array.from({ length: Math.ceil(geometry.attributes.position.count / 16) }, (_, index) =>
      new Vector3()
        .fromBufferAttribute(geometry.attributes.position, 16 * index)
        .applyQuaternion(quaternion)
        .add(position),
    ),
  );
  const sorted = [0, 1, 2].map((axis) => Float32Array.from(points, (point) => point.getComponent(axis)).sort());
  const corner = (share: number) => new Vector3(...sorted.map((values) => values[Math.floor(share * values.length)]));
  return new Box3(corner(0.04), corner(0.96));
}

/** Undefined where the browser has no WebGL. It draws only when something changes. */
export function showClouds(clouds: readonly Points[], place: Element): CloudScene | undefined {
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('webgl2', { antialias: true, preserveDrawingBuffer: true });
  if (!context) return undefined;
  place.append(canvas);
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setClearColor('#10151d');
  const scene = new Scene().add(...clouds);
  const bulk = bulkOf(clouds);
  const size = bulk.getSize(new Vector3());
  const distance = Math.max(1, 1.25 * size.length());
  const camera = new PerspectiveCamera(40, 1, distance / 1000, distance * 50);
  camera.up.set(0, 0, 1);
  const controls = new OrbitControls(camera, canvas);
  controls.zoomToCursor = true;

  const draw = () => renderer.render(scene, camera);
  controls.addEventListener('change', draw);
  new ResizeObserver(() => {
    renderer.setSize(place.clientWidth, place.clientHeight, false);
    camera.aspect = place.clientWidth / place.clientHeight;
    camera.updateProjectionMatrix();
    draw();
  }).observe(place);
  return {
    draw,
    look(from) {
      bulk.getCenter(controls.target);
      camera.position.fromArray(LOOKS[from]).setLength(distance).add(controls.target);
      controls.update();
    },
    cut(share) {
      renderer.clippingPlanes = share < 1 ? [new Plane(new Vector3(0, 0, -1), bulk.min.z + share * size.z)] : [];
      draw();
    },
  };
}
