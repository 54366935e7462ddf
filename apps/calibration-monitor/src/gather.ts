import type { EventOf } from '@rigcal/protocol';
import type { Notice, ResultParts, SensorResult } from '@rigcal/report';

type WorkDone = EventOf<'work_done'>;
type Arrival = SensorResult | EventOf<'bag_ended' | 'ingestion_ended' | 'work_done' | 'notice'>;

const COMPUTING_NODES: readonly WorkDone['node'][] = ['gpu_odometry', 'spline_calibration', 'map_registration'];

interface Gathered {
  readonly bag_ended?: EventOf<'bag_ended'>;
  readonly ingestion_ended?: EventOf<'ingestion_ended'>;
  readonly estimates: ReadonlyMap<string, SensorResult>;
  readonly work: readonly WorkDone[];
  readonly notices: readonly Notice[];
}

export const NOTHING_YET: Gathered = { estimates: new Map(), work: [], notices: [] };

export function gather(state: Gathered, arrival: Arrival): Gathered {
  if (!('event' in arrival)) return { ...state, estimates: new Map(state.estimates).set(arrival.frame, arrival) };
  if (arrival.event === 'work_done') return { ...state, work: [...state.work, arrival] };
  if (arrival.event === 'notice') return { ...state, notices: [...state.notices, arrival] };
  return { ...state, [arrival.event]: arrival };
}

export const recordedOf = ({
  sensors,
  tf_static = [],
}: EventOf<'rig' | 'ingestion_ended'>): ResultParts['recorded'] => ({
  sources: sensors.map(({ name, topic, frame_id = name }) => ({ frame: name, topic, frame_id })),
  tf_static,
});

/** A node's closing event follows its notices on the same topic, so with all five in hand no notice is missing. */
export function completeParts(state: Gathered): ResultParts | undefined {
  const { bag_ended: bag, ingestion_ended: rig, estimates, work, notices } = state;
  if (!bag || !rig || !COMPUTING_NODES.every((name) => work.some(({ node }) => node === name))) return undefined;
  const sensors = rig.sensors.filter(({ name }) => name !== rig.reference).map(({ name }) => estimates.get(name));
  if (!sensors.every((sensor) => sensor !== undefined)) return undefined;
  return {
    reference: rig.reference,
    sensors,
    recorded: recordedOf(rig),
    inputs: bag.inputs,
    work: [
      { node: 'bag_player', settings: bag.settings ?? {}, counters: bag.counts },
      { node: 'scan_ingest', settings: { reference: rig.reference, sensors: rig.sensors }, counters: rig.counts },
      ...work,
    ],
    notices,
  };
}
