import type { CheckVerdict } from '@rigcal/report';

/** `fault` is sysexits' EX_SOFTWARE: a defect in rigcal or a lost device must not read as a verdict. */
export const EXIT = { ok: 0, fail: 1, badInput: 2, inconclusive: 3, fault: 70, interrupted: 130 } as const;

export function exitStatus(verdict: CheckVerdict, strict = false): number {
  const flawed = strict ? EXIT.fail : EXIT.ok;
  return { pass: EXIT.ok, partial: flawed, warn: flawed, fail: EXIT.fail, inconclusive: EXIT.inconclusive }[verdict];
}
