import { concatMap, defer, finalize, from, mergeAll, tap, type OperatorFunction } from 'rxjs';

/** Enough for the next scans to be read and unpacked while one waits for the GPU; few enough to bound memory. */
export const LANE_DEPTH = 4;

type Work<In, Out> = (input: In) => Promise<Iterable<Out>> | AsyncIterable<Out>;

/** Holds sources back while any node has a full lane of work. Messages that a node merely keeps do not count. */
export class Pace {
  readonly #lanes = new Set<{ depth: number }>();
  #waiting: (() => void)[] = [];

  sequentially<In, Out>(work: Work<In, Out>): OperatorFunction<In, Out> {
    const outputsOf = (input: In) =>
      defer(() => {
        const outputs = work(input);
        return Symbol.asyncIterator in outputs ? from(outputs) : from(outputs).pipe(mergeAll());
      });
    return (inputs) =>
      defer(() => {
        const lane = { depth: 0 };
        this.#lanes.add(lane);
        const advance = () => {
          lane.depth--;
          this.#releaseIfClear();
        };
        const close = () => {
          this.#lanes.delete(lane);
          this.#releaseIfClear();
        };
        return inputs.pipe(
          tap(() => lane.depth++),
          concatMap((input) => outputsOf(input).pipe(finalize(advance))),
          finalize(close),
        );
      });
  }

  async ready(): Promise<void> {
    if (this.#isCrowded()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** Lets each waiting source send one more message, and says whether any was waiting. */
  release(): boolean {
    const waiting = this.#waiting;
    this.#waiting = [];
    for (const resume of waiting) resume();
    return waiting.length > 0;
  }

  #isCrowded(): boolean {
    for (const { depth } of this.#lanes) if (depth >= LANE_DEPTH) return true;
    return false;
  }

  #releaseIfClear(): void {
    if (!this.#isCrowded()) this.release();
  }
}
