import { afterAll, describe, expect, it } from '@jest/globals';
import { openCompute } from '@rigcal/compute';
import { thinReturns } from '@rigcal/estimation';
import { DEFAULT_LIMITS, gatherEvidence } from '@rigcal/evidence';
import { nudge, poseError } from '@rigcal/geometry';
import { assertClose } from '@rigcal/geometry/testing';
import { demoRig, snapshot } from '@rigcal/sim';
import { MapFit } from './map-fit';
import { buildReferenceMap } from './reference-map';
import { snapshotData } from './snapshot';

const { truth, clouds } = snapshot(demoRig());
const [top, side] = [...clouds.values()].map(snapshotData);
const mount = truth.sensors[0].T_reference_sensor;

/** Records each map point that any trial's nearest-neighbour search reaches, by repeating the search on another map. */
function watched(compute, witness, reached) {
  return {
    ...compute,
    async matchMounts(map, returns, path, trials, gate) {
      using copy = witness.index(witness.upload(await compute.download(map.cloud)), map.radius);
      const points = await compute.download(returns);
      for (const {
        first,
        count,
        mount: { translation, rotation },
      } of trials) {
        const poses = Float64Array.from([...translation, 0, ...rotation, ...translation, 0, ...rotation]);
        const placed = witness.deskew(witness.upload(points.subarray(4 * first, 4 * (first + count))), {
          start: 0,
          step: 1,
          poses,
        });
        for (const index of (await witness.lookUp(copy, placed, gate.reach)).nearest)
          if (index >= 0) reached.add(index);
      }
      return compute.matchMounts(map, returns, path, trials, gate);
    },
  };
}

describe.each(['cpu', 'gpu'])('a map fit on the %s', (backend) => {
  const opened = openCompute(backend);
  afterAll(async () => (await opened)[Symbol.dispose]());

  it('converges, and fits each normal once across fit, jackknife, holdout and controls, and none that no match reaches', async () => {
    const compute = await opened;
    const reached = new Set();
    using map = await buildReferenceMap(compute, top.returns, top.track);
    const start = { mount: nudge(mount, [0.02, -0.03, 0.02, 0.004, -0.003, 0.005]), timeOffset: 0, timeDrift: 0 };
    using fit = await MapFit.of(
      watched(compute, await openCompute('cpu'), reached),
      map,
      thinReturns(side.returns, 3000),
      side.track,
      { start, hint: { timeOffset: 0, fixed: [] } },
    );
    await fit.converge();
    const { controls, jackknife } = await gatherEvidence(await fit.examine(), DEFAULT_LIMITS, []);

    assertClose(poseError(fit.calibration.mount, mount), [0, 0, 0, 0, 0, 0], 0.005);
    expect([controls.length, jackknife.length]).toEqual([6, 2]);
    const { normals_computed, queries } = compute.counters;
    expect(queries).toBeGreaterThan(5 * normals_computed);
    // The witness rounds its queries to f32, which may tip a near tie the other way.
    expect(Math.abs(normals_computed - reached.size)).toBeLessThanOrEqual(2);
    expect(normals_computed).toBeLessThan(0.8 * map.fine.cloud.count);
  });
});
