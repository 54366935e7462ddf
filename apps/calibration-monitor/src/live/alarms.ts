import type { Axis } from '@rigcal/evidence';
import type { EventOf, Health } from '@rigcal/protocol';
import { formatQuantity, isTrusted, type SensorResult } from '@rigcal/report';

type Move = EventOf<'moved'>;

/** Sensors that are found to have moved within this many seconds of each other moved for one cause. */
const TOGETHER = 30;

const sizeOf = ({ change }: Move): string =>
  Object.entries(change)
    .map(([axis, amount]) => `${axis} by ${formatQuantity(axis as Axis, Math.abs(amount)).trim()}`)
    .join(', ');

/** A move shows only against the reference. A third sensor can tell which of the two it was. */
export class Alarms {
  private readonly moves = new Map<string, Move>();
  private readonly witnessed = new Map<string, number>();

  hear(event: EventOf<'moved' | 'steady'>): void {
    if (event.event === 'moved') this.moves.set(event.sensor, event);
    else this.witnessed.set(event.despite, event.at);
  }

  clear(which: (move: Move) => boolean = () => true): void {
    for (const move of this.moves.values()) if (which(move)) this.moves.delete(move.sensor);
  }

  /** An error until each moved sensor has been estimated anew, and a warning from then until it is cleared. */
  health(reference: string, estimateOf: (sensor: string) => SensorResult | undefined): Health {
    const moves = [...this.moves.values()];
    if (moves.length === 0) return { subject: 'alarm', level: 'ok', message: 'no sensor has moved' };
    const blamed = moves.map((move) => ({ move, frames: this.blame(move, reference) }));
    const firsts = blamed.filter(
      ({ frames }, index) => blamed.findIndex((b) => `${b.frames}` === `${frames}`) === index,
    );
    const findings = firsts.map(({ move, frames }) => `${frames.join(' or ')} has moved: ${sizeOf(move)}`);
    const isSettled = moves.every((move) => isEstimatedSince(move, estimateOf(move.sensor)));
    const remedy = isSettled ? 'It has been calibrated anew; call save to accept that' : 'Keep the rig moving';
    return {
      subject: 'alarm',
      level: isSettled ? 'warning' : 'error',
      message: `${findings.join('; ')}. ${remedy}`,
      values: {
        frames: [...new Set(firsts.flatMap(({ frames }) => frames))].join(' '),
        axes: [...new Set(moves.flatMap(({ change }) => Object.keys(change)))].join(' '),
        at: Math.min(...moves.map(({ at }) => at)).toFixed(1),
      },
    };
  }

  private blame(move: Move, reference: string): string[] {
    const isAlone = ({ sensor, at }: Move) => this.witnessed.get(sensor) === at;
    if (isAlone(move)) return [move.sensor];
    const others = [...this.moves.values()].filter((other) => other !== move && !isAlone(other));
    return others.some(({ at }) => Math.abs(at - move.at) < TOGETHER) ? [reference] : [move.sensor, reference];
  }
}

export const isEstimatedSince = ({ at }: Move, estimate: SensorResult | undefined): boolean =>
  estimate !== undefined && isTrusted(estimate) && (estimate.moved_at ?? -Infinity) >= at;
