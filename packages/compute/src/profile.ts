import { channel } from 'node:diagnostics_channel';
import type { Compute } from './compute';
import { newCounters, type Counters } from './counters';

type Backend = Pick<Compute, 'counters' | 'deviceSeconds'>;

/** What one stage of the work took, over all the times that it was entered. */
export interface StageCost extends Counters {
  wall_seconds: number;
  /** On all of the process's threads. */
  cpu_seconds: number;
  /** In kernels, by the device's own clock. */
  device_seconds: number;
}

const stages = channel('rigcal:stage');
const backends = channel('rigcal:backend');

/** What the process does from now on counts toward this stage, if anyone is profiling. */
export const enterStage = (stage: string): void => stages.publish(stage);

export const isProfiled = (): boolean => stages.hasSubscribers;
export const announceBackend = (backend: Backend): void => backends.publish(backend);

const noCost = (): StageCost => ({ wall_seconds: 0, cpu_seconds: 0, device_seconds: 0, ...newCounters() });

function addCost(total: StageCost, cost: Partial<StageCost>, sign = 1): StageCost {
  for (const key of Object.keys(total) as (keyof StageCost)[]) total[key] += sign * (cost[key] ?? 0);
  return total;
}

/** Shares out all that the process has done among its stages. It sees the backends that are opened after it. */
export class Profile {
  private readonly costs = new Map<string, StageCost>();
  private readonly opened: Backend[] = [];
  private stage = 'start-up';
  private before = noCost();
  private readonly onStage = (stage: unknown) => this.enter(stage as string);
  private readonly onBackend = (backend: unknown) => this.opened.push(backend as Backend);

  constructor() {
    stages.subscribe(this.onStage);
    backends.subscribe(this.onBackend);
  }

  /** The stages, in the order that they were first entered. */
  finish(): ReadonlyMap<string, StageCost> {
    this.enter(this.stage);
    stages.unsubscribe(this.onStage);
    backends.unsubscribe(this.onBackend);
    return this.costs;
  }

  private enter(next: string): void {
    const { user, system } = process.cpuUsage();
    const now = { ...noCost(), wall_seconds: performance.now() / 1000, cpu_seconds: (user + system) / 1e6 };
    for (const backend of this.opened) addCost(now, { ...backend.counters, device_seconds: backend.deviceSeconds() });
    this.costs.set(this.stage, addCost(addCost(this.costs.get(this.stage) ?? noCost(), now), this.before, -1));
    [this.stage, this.before] = [next, now];
  }
}
