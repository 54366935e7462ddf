import type { FigureData } from '../src/html/page-data';
import { controlsChart, framesChart, roundsChart } from './charts';
import { startViewer } from './viewer';

function each<Kind extends keyof FigureData>(kind: Kind, draw: (data: FigureData[Kind], place: Element) => void): void {
  for (const holder of document.querySelectorAll(`[data-figure=${kind}]`)) {
    draw(JSON.parse(holder.textContent), holder.parentElement as Element);
  }
}

each('frames', (data, place) => place.append(framesChart(data)));
each('controls', (data, place) => place.append(controlsChart(data)));
each('rounds', (data, place) => place.append(roundsChart(data)));
each('clouds', startViewer);
