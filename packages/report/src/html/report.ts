import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { script, style } from 'rigcal:report-page';
import type { Result } from '../result-schema';
import { listed } from '../table';
import type { Views } from '../views';
import { axesSection, checkSection, framesSection } from './axes';
import { cloudsSection } from './clouds';
import { evidenceSection } from './evidence';
import { html, Markup } from './markup';
import { section } from './parts';
import { nextSteps, verdictPanel } from './verdict';

/** A folder of clouds may hold thousands of files. */
const FILES_SHOWN = 6;

function provenanceSection({ provenance: { version, backend, adapter, inputs, notices } }: Result): Markup {
  const files = inputs
    .slice(0, FILES_SHOWN)
    .map(
      ({ path, bytes, sha256 }) =>
        html`<dd>${basename(path)} (${(bytes / 1e6).toFixed(1)} MB)<br /><code>SHA-256 ${sha256}</code></dd>`,
    );
  const more = inputs.length > FILES_SHOWN && html`<dd>and ${inputs.length - FILES_SHOWN} more</dd>`;
  const notes = notices.map(
    ({ level, text }) => html`<dd>${level === 'warning' && html`<b>Warning:</b>`} ${text}</dd>`,
  );
  return section(
    'How this was made',
    html`<code>rigcal verify result.json</code> recomputes every verdict from the stored evidence.`,
    html`<dl class="card">
      <dt>Input</dt>
      ${files} ${more}
      <dt>Software</dt>
      <dd>rigcal ${version} on the ${backend} backend (${adapter})</dd>
      ${
        notes.length > 0 &&
        html`<dt>Notes</dt>
          ${notes}`
      }
    </dl>`,
  );
}

/** One file that needs no network, and whose policy lets it load nothing and run no script but its own. */
export function renderReport(result: Result, views: Views): string {
  const { check, provenance } = result;
  const title = check ? 'Calibration check' : 'Calibration report';
  const names = provenance.inputs.map(({ path }) => basename(path));
  const source = names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : listed(names);
  const hash = createHash('sha256').update(script).digest('base64');
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${hash}'"
        />
        <link rel="icon" href="data:," />
        <title>${title}: ${(check ?? result).verdict}</title>
        ${new Markup(`<style>${style}</style>`)}
      </head>
      <body>
        <header><b>rigcal</b> <span>${title}</span> <span class="muted">${source}</span></header>
        <main>
          ${verdictPanel(result)} ${check && checkSection(result, check)} ${framesSection(result)}
          ${axesSection(result)} ${cloudsSection(result, views)} ${evidenceSection(result)} ${nextSteps(result)}
          ${provenanceSection(result)}
        </main>
        ${new Markup(`<script>${script}</script>`)}
      </body>
    </html>`.text;
}
