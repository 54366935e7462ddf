import { bagPlayer, explainNoLidar, Playback, type PlayedTopic } from '@rigcal/bag-player';
import type { Publication } from '@rigcal/graph';
import { isCloudType, secondsBetween } from '@rigcal/messages';
import { parseEvent, topics } from '@rigcal/protocol';
import { openRecording, type Recording } from '@rigcal/recording';
import { Ingestion, scanIngest, type Parameters, type SensorMessage } from '@rigcal/scan-ingest';
import { nodesOnBag } from '../launch';
import type { BagOptions } from '../options';
import { ProgressDisplay } from '../progress';
import { judgeMotion } from './info-motion';
import { SensorWatch } from './info-sensor';

/** Enough to see whether the scene changes. */
const POINTS_PER_SCAN = 2048;

/** Runs the ingestion that a calibration would, and watches both its sides. */
async function watchSensors(playback: Playback, played: PlayedTopic[], parameters: Parameters) {
  const ingestion = await Ingestion.create({ ...parameters, live: false, max_points: POINTS_PER_SCAN });
  ingestion.openBag(played);
  const watches = [...ingestion.sensors.values()].map((sensor) => new SensorWatch(sensor));
  let guessed: string[] = [];
  let reference = watches[0];
  const watch = (output: readonly Publication[]) => {
    for (const { topic, message } of output) {
      watches.find(({ sensor }) => sensor.output.name === topic.name)?.publish(message);
      const event = topic.name === topics.events.name ? parseEvent(message as { data: string }) : undefined;
      if (event?.event !== 'ingestion_ended') continue;
      reference = watches.find(({ sensor }) => sensor.name === event.reference) ?? reference;
      guessed = event.sensors.flatMap(({ name, guess }) => (guess ? [name] : []));
    }
  };

  const display = new ProgressDisplay();
  try {
    for await (const { topic, message, received, fraction } of playback.messages()) {
      display.show({ event: 'progress', task: 'reading', fraction });
      if ('transforms' in message) {
        watch(ingestion.takeTransforms(message.transforms));
        continue;
      }
      watches.find(({ sensor }) => sensor.source.topic === topic.name)?.arrive(message as SensorMessage, received);
      watch(ingestion.take(topic.name, message as SensorMessage));
    }
  } finally {
    display.clear();
  }
  watch(ingestion.finish());
  const sensors = watches.map((each) => ({
    ...each.describe(reference),
    has_guess: guessed.includes(each.sensor.name),
  }));
  const spreads = sensors.flatMap(({ imu }) => (imu ? [imu.turning] : []));
  return { reference: reference.sensor.name, sensors, motion: judgeMotion(spreads, reference.scenery.changed) };
}

const summarise = ({ format, files, start, end, topics }: Recording) => ({
  format,
  files,
  start: Number(start) / 1e9,
  duration: secondsBetween(start, end),
  messages: topics.reduce((total, { count }) => total + count, 0),
  topics,
});

export async function inspect(bag: string, options: BagOptions) {
  const nodes = nodesOnBag('odometry', { ...options, bag });
  const parametersOf = (definition: unknown) => nodes.find((node) => node.definition === definition)?.parameters;
  const choice = bagPlayer.parameters.parse(parametersOf(bagPlayer));
  const recording = await openRecording(bag);
  try {
    const playback = new Playback(recording, choice, bag);
    const played = await playback.survey();
    const hasLidar = played.some(({ type }) => isCloudType(type));
    const rig = hasLidar
      ? await watchSensors(playback, played, scanIngest.parameters.parse(parametersOf(scanIngest)))
      : { reference: null, sensors: [], motion: null };
    const warnings = [...playback.warnings(), ...(hasLidar ? [] : [explainNoLidar(recording.topics)])];
    return { path: bag, ...summarise(recording), ...rig, warnings };
  } finally {
    await recording.close();
  }
}

export type Info = Awaited<ReturnType<typeof inspect>>;
