import { fromScanMessage, isCloudType } from '@rigcal/messages';
import { OPENING_CLOUDS, parseEvent, topics } from '@rigcal/protocol';
import { Ingestion } from '../ingestion';
import { parametersSchema } from '../parameters';

/** What a player would announce for these messages. */
export function announcement(messages) {
  return [...new Set(messages.map(({ topic }) => topic))].map((name) => {
    const { length, 0: first } = messages.filter(({ topic }) => topic === name);
    const opening = isCloudType(first.type) ? Math.min(length, OPENING_CLOUDS) : name === '/tf_static' ? length : 0;
    return { name, type: first.type, frame_id: first.message.header?.frame_id, opening };
  });
}

export const feed = (ingestion: Ingestion, messages) =>
  messages.flatMap(({ topic, message }) =>
    message.transforms ? ingestion.takeTransforms(message.transforms) : ingestion.take(topic, message),
  );

export function sorted(output) {
  const on = ({ name }) => output.filter(({ topic }) => topic.name === name).map(({ message }) => message);
  const events = on(topics.events).map(parseEvent);
  return {
    events,
    rig: events.findLast(({ sensors }) => sensors),
    notices: events.flatMap(({ level, text }) => (text ? `${level}: ${text}` : [])).join('\n'),
    scans: (sensor) => on(topics.points.of(sensor)).map(fromScanMessage),
    samples: (sensor) => on(topics.imu.of(sensor)),
  };
}

export const createIngestion = (parameters = {}) => Ingestion.create(parametersSchema.parse(parameters));

export async function ingest(messages, parameters = {}) {
  const ingestion = await createIngestion(parameters);
  return sorted([...ingestion.openBag(announcement(messages)), ...feed(ingestion, messages), ...ingestion.finish()]);
}
