import { AXES } from '@rigcal/evidence';
import { publication, type NodeContext, type Publication } from '@rigcal/graph';
import { inputSchema, noticeSchema, poseSchema, tfLinkSchema } from '@rigcal/report';
import { filter, map, type Observable } from 'rxjs';
import { z } from 'zod';
import { topics } from './topics';

const counts = z.record(z.string(), z.number());

const sensorSchema = z.object({
  /** Also the frame_id of all that ingestion publishes for it. No two sensors share a topic token. */
  name: z.string(),
  kind: z.enum(['lidar', 'imu']),
  topic: z.string(),
  /** Of the driver's own messages. */
  frame_id: z.string().optional(),
  /**
   * A LiDAR's point times: `measured` by the driver; `inferred` from the order of firing, supposing that the sweep
   * takes one scan period (odometry tests that against no time at all); or `none`, all zero.
   */
  timing: z.enum(['measured', 'inferred', 'none']).optional(),
  guess: z.object({ T_reference_sensor: poseSchema, time_offset: z.number(), fixed: z.array(z.enum(AXES)) }).optional(),
});
export type RigSensor = z.infer<typeof sensorSchema>;

/** How many of a LiDAR's clouds ingestion looks at to infer its conventions. */
export const OPENING_CLOUDS = 10;

const rig = { reference: z.string(), sensors: z.array(sensorSchema), tf_static: z.array(tfLinkSchema).optional() };

const eventSchema = z.discriminatedUnion('event', [
  // The player, before its first message: the topics it will play.
  z.object({
    event: z.literal('bag_opened'),
    path: z.string(),
    topics: z.array(
      z.object({
        name: z.string(),
        type: z.string(),
        frame_id: z.string().optional(),
        /** How many of its messages come early enough for ingestion to await them before it describes the rig. */
        opening: z.number().optional(),
      }),
    ),
  }),
  // The player, after its last: messages sent on each topic.
  z.object({ event: z.literal('bag_played'), counts }),
  // The player, last: the same, and what they were read from, which may take longer to hash than to play.
  z.object({
    event: z.literal('bag_ended'),
    counts,
    inputs: z.array(inputSchema),
    /** The parameters that chose what was played, for the result's provenance. */
    settings: z.record(z.string(), z.unknown()).optional(),
  }),
  // Ingestion, before a sensor's first message and whenever it learns more. The reference is among the sensors.
  z.object({ event: z.literal('rig'), ...rig }),
  // Ingestion, last: the final rig, and the messages published for each sensor, by name.
  z.object({ event: z.literal('ingestion_ended'), ...rig, counts }),
  // Each node that computes, last.
  z.object({
    event: z.literal('work_done'),
    node: z.enum(['gpu_odometry', 'spline_calibration', 'map_registration']),
    backend: z.enum(['gpu', 'cpu']),
    adapter: z.string(),
    kernel_hashes: z.record(z.string(), z.string()),
    counters: counts,
    settings: z.record(z.string(), z.unknown()),
  }),
  // The monitor, when its service is called. It names the runs it means, since a later run would hear it too.
  z.object({ event: z.literal('request'), action: z.enum(['solve', 'reset']), runs: z.array(z.string()) }),
  // A live calibration node: this sensor is no longer where it was against the reference.
  z.object({
    event: z.literal('moved'),
    sensor: z.string(),
    /** Seconds on the reference's clock. */
    at: z.number(),
    /** Along each axis that is seen to have moved. */
    change: z.partialRecord(z.enum(AXES), z.number()),
  }),
  // The same, in answer: this sensor would have shown that move had it been the reference's, and did not.
  z.object({ event: z.literal('steady'), sensor: z.string(), despite: z.string(), at: z.number() }),
  // The same: this sensor's data starts afresh, so solves should come often again.
  z.object({ event: z.literal('unsettled'), sensor: z.string() }),
  z.object({ event: z.literal('progress'), task: z.string(), fraction: z.number() }),
  // Something the user should know: an inference, skipped data, a bag cut short.
  z.object({ event: z.literal('notice'), ...noticeSchema.shape }),
]);

export type RigEvent = z.infer<typeof eventSchema>;
export type EventOf<Kind extends RigEvent['event']> = Extract<RigEvent, { event: Kind }>;

export const announce = (event: RigEvent): Publication => publication(topics.events, { data: JSON.stringify(event) });

export const parseEvent = ({ data }: { readonly data: string }): RigEvent => eventSchema.parse(JSON.parse(data));

export const eventsOf = <Kind extends RigEvent['event']>(
  context: Pick<NodeContext<unknown>, 'subscribe'>,
  ...kinds: Kind[]
): Observable<EventOf<Kind>> =>
  context.subscribe(topics.events).pipe(
    map(parseEvent),
    filter((event): event is EventOf<Kind> => kinds.some((kind) => kind === event.event)),
  );

export const notice = (level: EventOf<'notice'>['level'], text: string): Publication =>
  announce({ event: 'notice', level, text });

/** The latest `rig` event of a live run, however long ago it was announced. */
export const liveRig = (context: Pick<NodeContext<unknown>, 'subscribe'>): Observable<EventOf<'rig'>> =>
  context.subscribe(topics.rig).pipe(
    map(parseEvent),
    filter((event) => event.event === 'rig'),
  );
