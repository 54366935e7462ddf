import type { CheckVerdict } from '../check/schema';
import type { Result } from '../result-schema';
import { html, Markup, type Content } from './markup';
import type { FigureData } from './page-data';

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ['#56b4e9', '#f0a01e', '#1fc08f', '#e07db5', '#f0e442', '#e8622c', '#8f8cf5', '#b0b8c0'];

export function colourOf({ sensors }: Result, frame: string): string {
  const lidarsFirst = sensors.toSorted((a, b) => Number(a.kind === 'imu') - Number(b.kind === 'imu'));
  return COLOURS[(lidarsFirst.findIndex((sensor) => sensor.frame === frame) + 1) % COLOURS.length];
}

export const sensorName = (result: Result, frame: string): Markup =>
  html`<span class="sensor"><i style="background:${colourOf(result, frame)}"></i>${frame}</span>`;

export const percent = (share: number): string => `${Math.min(100, 100 * share).toFixed(1)}%`;

export const badge = (verdict: CheckVerdict): Markup => html`<span class="badge ${verdict}">${verdict}</span>`;

export const section = (title: string, lead: Content, body: Content): Markup =>
  html`<section>
    <h2>${title}</h2>
    ${lead && html`<p class="lead">${lead}</p>`} ${body}
  </section>`;

export const table = (columns: readonly Content[], rows: readonly (readonly Content[])[]): Markup =>
  html`<table>
    <thead>
      <tr>
        ${columns.map((column) => html`<th>${column}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;

/** With no "<" in it, nothing in the data can end the element. */
export function figureData<Kind extends keyof FigureData>(kind: Kind, data: FigureData[Kind]): Markup {
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return new Markup(`<script type="application/json" data-figure="${kind}">${json}</script>`);
}

export const chart = <Kind extends keyof FigureData>(kind: Kind, title: string, data: FigureData[Kind]): Markup =>
  html`<figure>
    <figcaption>${title}</figcaption>
    ${figureData(kind, data)}
  </figure>`;
