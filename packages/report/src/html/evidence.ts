import { AXES, CONTROL_MARGIN, controlMargin, perAxis, type Evidence } from '@rigcal/evidence';
import type { Result } from '../result-schema';
import { isTrusted, type SensorResult } from '../sensor-schema';
import { inWords, listed } from '../table';
import { html, type Content, type Markup } from './markup';
import { chart, percent, section, sensorName, table } from './parts';
import { judgedAxes } from './verdict';

const METHODS: Record<Evidence['method'], string> = {
  map: "placed in the reference's map",
  snapshot: 'aligned from still clouds',
  motion: 'placed by the motion it shares with the reference',
  spline: "fitted to the reference's trajectory",
};

function residuals({ holdout: { training, held_out, over } }: Evidence): Markup {
  const both = [training, held_out];
  const rows = [
    ['Residuals', ...both.map(({ count }) => count.toLocaleString('en-US'))],
    ['Inliers', ...both.map(({ inlier_share }) => percent(inlier_share))],
    ['RMS over noise', ...both.map(({ rms }) => rms.toFixed(2))],
  ];
  return html`<figure>
    <figcaption>Held-out residuals</figcaption>
    ${table(['', 'Fitted', 'Held out'], rows)}
    <p class="note">Every third block of ${over} was held out.</p>
  </figure>`;
}

function crossChecks({ cross_checks = [], misfit, search, limits }: Evidence): string[] {
  const closures = cross_checks.flatMap(({ by, through, gap, std }) => {
    // A gap means nothing along an axis that the other route cannot see.
    const gaps = AXES.flatMap((axis, at) =>
      std[at] <= perAxis(limits)[at] ? `${inWords(axis, Math.abs(gap[at]))} in ${axis}` : [],
    );
    const route = by === 'loop' ? `through ${through}` : `by the ${by}`;
    return gaps.length > 0 ? `Placed ${route} instead, it differs by ${listed(gaps)}.` : [];
  });
  const ratios = Object.entries(misfit).map(([kind, ratio]) => `${kind} ${ratio.toFixed(1)}`);
  return [
    search &&
      `${percent(search.best.support)} of its returns lie on known surfaces, and ${percent(search.best.conflict)} in space seen to be empty.`,
    ratios.length > 0 && `Residuals over what its own noise allows: ${ratios.join(', ')}.`,
    ...closures,
  ].filter((note) => typeof note === 'string');
}

function controls(evidence: Evidence): Content {
  const pushes = evidence.controls.map((control) => ({
    label: `${control.axis} ±${inWords(control.axis, control.step).replace(/\d+\.\d+/, (digits) => `${Number(digits)}`)}`,
    margin: Math.min(controlMargin(control), Number.MAX_SAFE_INTEGER),
  }));
  return pushes.length > 0 && chart('controls', 'Controls', { needed: CONTROL_MARGIN, controls: pushes });
}

/** An unobservable axis wanders, which says nothing about convergence. */
function convergence(sensor: SensorResult, { rounds, limits }: Evidence): Content {
  const changes = rounds.flatMap(({ change }, round) =>
    judgedAxes(sensor)
      .map((axis, at) => ({ round: round + 1, axis, change: Math.abs(change[at]) / perAxis(limits)[at] }))
      .filter(({ axis, change }) => change > 0 && (!isTrusted(sensor) || sensor.axes[axis].status === 'estimated')),
  );
  return changes.length > 0 && chart('rounds', 'Convergence by round', changes);
}

export function evidenceSection(result: Result): Markup {
  const cards = result.sensors.map((sensor) => {
    const { evidence } = sensor;
    const method =
      evidence?.chained_through === undefined
        ? evidence && METHODS[evidence.method]
        : `placed in the map of ${evidence.chained_through}`;
    return html`<div class="card">
      <h3>${sensorName(result, sensor.frame)} <span class="muted">${method}</span></h3>
      ${
        evidence
          ? html`<div class="columns">
                ${residuals(evidence)} ${controls(evidence)} ${convergence(sensor, evidence)}
              </div>
              <p class="note">${crossChecks(evidence).join(' ')}</p>`
          : html`<p class="note">No fit could be made.</p>`
      }
    </div>`;
  });
  const lead =
    'Data held out of the fit should agree as well as the data it saw. A control pushes one axis to a wrong value, ' +
    'and must fit the held-out data clearly worse. The estimate should stop moving from round to round.';
  return section('The evidence', lead, cards);
}
