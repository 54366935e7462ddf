import { AXES, type Verdict } from '@rigcal/evidence';
import type { CheckVerdict } from '../check/schema';
import { checkSummary } from '../check/wording';
import type { Result } from '../result-schema';
import { isTrusted, type SensorResult } from '../sensor-schema';
import { inWords, listed } from '../table';
import { html, type Markup } from './markup';
import { badge, section, sensorName } from './parts';

const CALIBRATION: Record<Verdict, string> = {
  pass: 'Every sensor is calibrated, and the evidence holds.',
  partial: 'Part of the rig is calibrated. The rest needs other data.',
  inconclusive: 'This data does not settle the calibration.',
  fail: 'Do not use this calibration: the evidence contradicts it.',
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

function precision({ axes }: SensorResult): string[] {
  return [AXES.slice(0, 3), AXES.slice(3, 6), AXES.slice(6)].flatMap((kind) => {
    const stds = kind.flatMap((axis) => axes[axis].std ?? []);
    return stds.length > 0 ? inWords(kind[0], INTERVAL_STDS * Math.max(...stds), 'up') : [];
  });
}

function summary(sensor: SensorResult): string {
  if (!isTrusted(sensor)) return `Not calibrated. ${sensor.reasons.at(0) ?? ''}`;
  const judged = AXES.filter((axis) => axis !== 'time' || sensor.evidence?.method !== 'snapshot');
  const [unseen, fixed] = ['unobservable', 'fixed'].map((status) =>
    judged.filter((axis) => sensor.axes[axis].status === status),
  );
  const bounds = precision(sensor);
  return [
    unseen.length > 0 && `Not measured: ${listed(unseen)}.`,
    fixed.length > 0 && `Taken from the guess: ${listed(fixed)}.`,
    bounds.length > 0 &&
      `${unseen.length + fixed.length > 0 ? 'The rest is known' : 'Known'} to within ${listed(bounds)}.`,
    sensor.moved_before_end !== undefined && 'It moved during the recording.',
  ]
    .filter(Boolean)
    .join(' ');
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
    <h1>${check ? CHECK[check.verdict] : CALIBRATION[result.verdict]}</h1>
    <ul>
      <li>
        ${sensorName(result, result.reference_frame)} <span class="badge">reference</span>
        <span>Every other sensor is placed against this LiDAR.</span>
      </li>
      ${lines}
    </ul>
  </section>`;
}

export function nextSteps(result: Result): Markup {
  const advised = result.sensors.filter(({ reasons }) => reasons.length > 0);
  const advice = advised.map(
    ({ frame, reasons }) =>
      html`<div class="card">
        <h3>${sensorName(result, frame)}</h3>
        <ul>
          ${reasons.map((reason) => html`<li>${reason}</li>`)}
        </ul>
      </div>`,
  );
  const lead =
    advised.length > 0
      ? `Axes are those of ${result.reference_frame}.`
      : 'Nothing: this data was enough. Record again after a sensor is knocked or remounted.';
  return section('What to record next', lead, advice);
}
