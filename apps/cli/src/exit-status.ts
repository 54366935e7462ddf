import type { Verdict } from '@rigcal/evidence';

/** `fault` is sysexits' EX_SOFTWARE: a defect in rigcal or a lost device must not read as a verdict. */
export const EXIT = { ok: 0, fail: 1, badInput: 2, inconclusive: 3, fault: 70 } as const;

export const exitStatus = (verdict: Verdict, strict = false): number =>
  ({ pass: EXIT.ok, partial: strict ? EXIT.fail : EXIT.ok, fail: EXIT.fail, inconclusive: EXIT.inconclusive })[verdict];
