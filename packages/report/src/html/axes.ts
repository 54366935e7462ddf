import { AXES, perAxis } from '@rigcal/evidence';
import { IDENTITY, rotate, type Vec3 } from '@rigcal/geometry';
import { differences, FAIL_FACTOR } from '../check/judge-deployed';
import type { AxisCheck, Check } from '../check/schema';
import { CHECK_LEGEND, checkRow } from '../check/wording';
import type { Result } from '../result-schema';
import { isTrusted, MOUNT_AXES, type SensorResult } from '../sensor-schema';
import { axisRows, formatDrift, formatQuantity, formatStd } from '../table';
import { html, type Content, type Markup } from './markup';
import { badge, chart, colourOf, percent, section, sensorName, table } from './parts';
import { INTERVAL_STDS, judgedAxes } from './verdict';

// prettier-ignore
const UNIT_VECTORS: Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

export function framesSection(result: Result): Content {
  const placed = result.sensors.filter(isTrusted).map(({ frame, T_reference_sensor, axes }) => ({
    name: frame,
    pose: T_reference_sensor,
    whole: MOUNT_AXES.every((axis) => axes[axis].status !== 'unobservable'),
  }));
  if (placed.length === 0) return undefined;
  const frames = [{ name: result.reference_frame, pose: IDENTITY, whole: true }, ...placed].map(
    ({ name, pose, whole }) => ({
      name: whole ? name : `${name} (partly measured)`,
      colour: colourOf(result, name),
      origin: pose.translation,
      axes: UNIT_VECTORS.map((axis) => rotate(pose.rotation, axis)),
      whole,
    }),
  );
  const reach = (axis: number) => Math.max(...frames.map(({ origin }) => Math.abs(origin[axis])));
  const isWide = reach(1) > reach(0);
  return section(
    "The rig's frames",
    html`Each calibrated sensor in the frame of ${result.reference_frame}, with its own <b class="x">x</b>,
      <b class="y">y</b> and <b class="z">z</b> axes.`,
    html`<div class="card columns">
      ${chart('frames', 'From above', { plane: [0, 1], frames })}
      ${chart('frames', isWide ? 'From the front' : 'From the side', { plane: [isWide ? 1 : 0, 2], frames })}
    </div>`,
  );
}

const muted = (text: string): Markup => html`<span class="muted">${text}</span>`;

function sensorRows(sensor: SensorResult): Content[][] {
  const changes = sensor.guess ? differences(sensor, sensor.guess) : [];
  return axisRows(sensor).map(([, value, , status], index) => {
    const [axis, change] = [AXES[index], changes[index]];
    const { std } = sensor.axes[axis];
    if (std === null || !sensor.evidence) return [axis, value || muted('not measured'), '', '', '', muted(status)];
    const used = percent(std / perAxis(sensor.evidence.limits)[index]);
    const changed = change === undefined ? muted('no guess') : formatQuantity(axis, change);
    const meter = html`<span class="meter" title="${used}"><i style="width:${used}"></i></span>`;
    return [axis, value, formatStd(axis, INTERVAL_STDS * std), changed, meter, status];
  });
}

function footnotes({ T_reference_sensor, time_drift, imu, unobservable_directions, axes }: SensorResult): string[] {
  const numbers = (values: readonly number[], digits: number) =>
    values.map((value) => value.toFixed(digits)).join(', ');
  const mixed = unobservable_directions
    .map((direction) =>
      AXES.flatMap((axis, at) => (Math.abs(direction[at]) < 0.005 ? [] : `${direction[at].toFixed(2)} ${axis}`)),
    )
    .filter((terms) => terms.length > 1);
  const turnIsKnown = AXES.slice(3, 6).every((axis) => axes[axis].status !== 'unobservable');
  return [
    ...mixed.map((terms) => `The direction that the data cannot see is (${terms.join(', ')}).`),
    turnIsKnown && `Quaternion (x, y, z, w): ${numbers(T_reference_sensor.rotation, 6)}.`,
    time_drift !== undefined && `Its clock drifts by ${formatDrift(time_drift)}.`,
    imu &&
      `Gyro bias: ${numbers(imu.gyro_bias, 4)} rad/s. Accelerometer bias: ${numbers(imu.accelerometer_bias, 3)} m/s².`,
  ].filter((note) => typeof note === 'string');
}

export function axesSection(result: Result): Markup {
  const reference = result.reference_frame;
  const columns = ['Axis', 'Value', '95% interval', 'Change from the guess', 'Std against its limit', 'Status'];
  const cards = result.sensors.map((sensor) => {
    const { frame } = sensor;
    const measured = html`<p class="equation">
        p<sub>${reference}</sub> = R · p<sub>${frame}</sub> + (x, y, z)
        ${judgedAxes(sensor).includes('time') && html`&emsp; t<sub>${reference}</sub> = t<sub>${frame}</sub> + time`}
      </p>
      <div class="axes">${table(columns, sensorRows(sensor).slice(0, judgedAxes(sensor).length))}</div>
      <p class="note">${footnotes(sensor).map((note) => html`${note}<br />`)}</p>`;
    return html`<div class="card">
      <h3>
        ${sensorName(result, frame)} ${muted(sensor.kind === 'imu' ? 'IMU' : 'LiDAR')}
        ${!result.check && badge(sensor.verdict)}
      </h3>
      ${isTrusted(sensor) ? measured : html`<p class="note">Not calibrated, so no value is given.</p>`}
    </div>`;
  });
  const lead = `R = Rz(yaw) · Ry(pitch) · Rx(roll). Intervals and changes are along and about the axes of ${reference}.`;
  return section(result.check ? 'What this recording measures' : 'Each axis', lead, cards);
}

/** The scale has three equal bands each way: pass, warn and fail. */
function gauge(check: AxisCheck): Content {
  if (check.status === 'unchecked') return '';
  const place = percent(Math.max(0, 0.5 + check.error / check.allowed / (2 * (FAIL_FACTOR + 1))));
  return html`<span class="gauge"><i style="left:${place}"></i></span>`;
}

export function checkSection(result: Result, { sensors, against }: Check): Markup {
  const cards = sensors.map(({ frame, verdict, axes }) => {
    const rows = AXES.map((axis) => {
      const [check, cells] = [axes[axis], checkRow(axis, axes[axis])];
      return [...cells.slice(0, 4), gauge(check), check.status === 'unchecked' ? muted(cells[4]) : badge(check.status)];
    });
    return html`<div class="card">
      <h3>${sensorName(result, frame)} ${badge(verdict)}</h3>
      <div class="axes">${table(['Axis', 'Error', 'Allowed', 'Detectable', '', 'Status'], rows)}</div>
    </div>`;
  });
  return section(
    'The deployed calibration',
    `From ${against}. ${CHECK_LEGEND} Axes are those of ${result.reference_frame}.`,
    cards,
  );
}
