import { DEGREE } from '@rigcal/geometry';
import { printable } from '@rigcal/report';
import type { Info } from './info-inspect';

type SensorInfo = Info['sensors'][number];

const YEAR = 365.25 * 86400;
/** Drivers and networks delay a message by less than this. */
const LONGEST_LATENCY = 0.5;
/** PTP counts TAI, which has run this far ahead of UTC since 2017. */
const LEAP_SECONDS = 37;

function span(seconds: number): string {
  const size = Math.abs(seconds);
  if (size < 1) return `${(1000 * seconds).toFixed(size < 0.01 ? 2 : 0)} ms`;
  return `${seconds.toFixed(1)} s${size > YEAR / 10 ? ` (${(size / YEAR).toFixed(1)} years)` : ''}`;
}

function relation(behind: number, other: string): string {
  if (Math.abs(behind) < LONGEST_LATENCY) return `agrees with ${other}`;
  const isPtp = Math.abs(Math.abs(behind) - LEAP_SECONDS) < LONGEST_LATENCY;
  return `${span(Math.abs(behind))} ${behind > 0 ? 'behind' : 'ahead of'} ${other}${isPtp ? ', as TAI (PTP) and UTC differ' : ''}`;
}

function clockLine({ name, clock }: SensorInfo, reference: string): string {
  const others = [relation(clock.behind_recorder, "the recorder's")];
  if (name !== reference) others.push(relation(clock.rough_time_offset, `${reference}'s`));
  return [...others, ...(clock.interval_std === null ? [] : [`intervals vary by ${span(clock.interval_std)}`])].join(
    '; ',
  );
}

function cloudLine({ width, height, view, beams }: NonNullable<SensorInfo['lidar']>): string {
  const shape = height === 1 ? `${width} points` : `${height} × ${width} points`;
  const lasers = typeof beams === 'object' ? `field ${beams.field}` : beams === 'unknown' ? beams : `its ${beams}`;
  return `${shape}; sees ${((100 * view) / (4 * Math.PI)).toFixed(0)}% of all directions; beams are ${lasers}`;
}

function sensorLines(sensor: SensorInfo, reference: string): string[] {
  const { name, topic, messages, rate, gaps, lidar, imu, inferred, warnings } = sensor;
  const missed = gaps.count === 0 ? 'no gaps' : `${gaps.count} gaps, the longest ${span(gaps.longest)}`;
  const rows = [
    ['messages', `${messages} usable${rate === null ? '' : `, at ${rate.toFixed(1)} Hz with ${missed}`}`],
    ['clouds', lidar && cloudLine(lidar)],
    [imu ? 'units' : 'times', inferred],
    ['clock', clockLine(sensor, reference)],
    [
      'turning',
      imu && `${imu.turning.map((std) => (std / DEGREE).toFixed(1)).join(', ')} °/s about its principal axes`,
    ],
    ['guess', name === reference ? undefined : sensor.has_guess ? 'yes' : 'none'],
    ...warnings.map((text) => ['warning', text]),
  ];
  const title = `${name} (${imu ? 'IMU' : 'LiDAR'}${name === reference ? ', the reference' : ''}) on ${topic}`;
  return ['', title, ...rows.flatMap(([label, text]) => (text ? `  ${label?.padEnd(10)}${text}` : []))];
}

export function formatInfo({
  path,
  format,
  files,
  duration,
  messages,
  topics,
  reference,
  sensors,
  motion,
  warnings,
}: Info): string {
  const [countWidth, nameWidth] = [
    String(messages).length,
    topics.reduce((most, { name }) => Math.max(most, name.length), 0),
  ];
  const lines = [
    `${path}: ${format}, ${files.length === 1 ? '' : `${files.length} files, `}${duration.toFixed(1)} s, ${messages} messages`,
    ...topics.map(
      ({ name, type, count }) => `  ${String(count).padStart(countWidth)}  ${name.padEnd(nameWidth)}  ${type}`,
    ),
    ...sensors.flatMap((sensor) => sensorLines(sensor, reference ?? '')),
    ...(motion ? ['', motion.text] : []),
    ...warnings.flatMap((text) => ['', `warning: ${text}`]),
  ];
  return lines.map(printable).join('\n');
}
