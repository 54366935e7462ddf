import { AXES, type Verdict } from '@rigcal/evidence';
import type { CheckVerdict } from '../check/schema';
import { checkSummary } from '../check/wording';
import type { Result } from '../result-schema';
import { isTrusted, MOUNT_AXES, type SensorResult } from '../sensor-schema';
import { inWords, listed } from '../table';
import { html, type Markup } from './markup';
import { badge, section, sensorName } from './parts';

const CALIBRATION: Record<Exclude<Verdict, 'fail'>, string> = {
  pass: 'Every sensor is calibrated, and the evidence holds.',
  partial: 'Part of the rig is calibrated. The rest needs other data.',
  inconclusive: 'This data does not settle the calibration.',
};

const CHECK: Record<CheckVerdict, string> = {
  pass: 'The deployed calibration agrees with this recording.',
  partial: 'The deployed calibration holds as far as this recording can check it.',
  warn: 'The deployed calibration is slightly off.',
  inconclusive: 'This recording cannot check the deployed calibration.',
  fail: 'The deployed calibration does not fit this recording.',
};

/** Half the width of a 95% interval, in stds. */
export const INTERVAL_STDS = 1.96;

/** A snapshot is not judged on time. */
export const judgedAxes = ({ evidence }: SensorResult) => (evidence?.method === 'snapshot' ? MOUNT_AXES : AXES);

function precision({ axes }: SensorResult): string[] {
  return [AXES.slice(0, 3), AXES.slice(3, 6), AXES.slice(6)].flatMap((kind) => {
    const stds = kind.flatMap((axis) => axes[axis].std ?? []);
    return stds.length > 0 ? inWords(kind[0], INTERVAL_STDS * Math.max(...stds), 'up') : [];
  });
}

function summary(sensor: SensorResult): string {
  if (!isTrusted(sensor)) return `Not calibrated. ${sensor.reasons.at(0) ?? ''}`;
  const [unseen, fixed] = ['unobservable', 'fixed'].map((status) =>
    judgedAxes(sensor).filter((axis) => sensor.axes[axis].status === status),
  );
  const bounds = precision(sensor);
  return [
    unseen.length > 0 && `Not measured: ${listed(unseen)}.`,
    fixed.length > 0 && `Taken from the guess: ${listed(fixed)}.`,
    bounds.length > 0 &&
      `${unseen.length + fixed.length > 0 ? 'The rest is known' : 'Known'} to within ${listed(bounds)}, with 95% confidence.`,
    sensor.moved_before_end !== undefined && 'It moved during the recording.',
  ]
    .filter(Boolean)
    .join(' ');
}

function headline({ verdict, sensors, check }: Result): string {
  if (check) return CHECK[check.verdict];
  if (verdict !== 'fail') return CALIBRATION[verdict];
  const failed = sensors.filter((sensor) => sensor.verdict === 'fail').map(({ frame }) => frame);
  return `Do not use the calibration of ${listed(failed)}: the evidence contradicts it.`;
}

export function verdictPanel(result: Result): Markup {
  const { check, sensors } = result;
  const { verdict } = check ?? result;
  const lines = sensors.map(
    (sensor, index) =>
      html`<li>
        ${sensorName(result, sensor.frame)} ${badge((check?.sensors[index] ?? sensor).verdict)}
        <span>${check ? checkSummary(check.sensors[index], sensor) : summary(sensor)}</span>
      </li>`,
  );
  return html`<section class="verdict ${verdict}">
    <p class="word">${verdict}</p>
    <h1>${headline(result)}</h1>
    <ul>
      <li>
        ${sensorName(result, result.reference_frame)} <span class="badge">reference</span>
        <span>Every other sensor is placed against this LiDAR.</span>
      </li>
      ${lines}
    </ul>
  </section>`;
}

/** The reasons for rejecting a fit say what is wrong, which is not yet what to do. */
const afterRejection = ({ evidence }: SensorResult): string =>
  evidence?.method === 'snapshot'
    ? 'Take all the clouds again at one instant, standing near walls and corners, or record a bag while the rig moves.'
    : 'Record again with every sensor fastened, among still surfaces, turning the rig about more than one axis.';

export function nextSteps(result: Result): Markup {
  const advised = result.sensors.filter(({ reasons }) => reasons.length > 0);
  const advice = advised.map(
    (sensor) =>
      html`<div class="card">
        <h3>${sensorName(result, sensor.frame)}</h3>
        <ul>
          ${sensor.reasons.map((reason) => html`<li>${reason}</li>`)}
          ${sensor.evidence && !isTrusted(sensor) && html`<li>${afterRejection(sensor)}</li>`}
        </ul>
      </div>`,
  );
  const lead =
    advised.length > 0
      ? `Directions are the axes of ${result.reference_frame}.`
      : 'Nothing: this data was enough. Record again after a sensor is knocked or remounted.';
  const isOff = result.check?.sensors.some(({ axes }) =>
    AXES.some((axis) => ['warn', 'fail'].includes(axes[axis].status)),
  );
  const remedy = isOff && html` To correct the deployed calibration, run <code>rigcal export result.json</code>.`;
  return section('What to record next', [lead, remedy], advice);
}
