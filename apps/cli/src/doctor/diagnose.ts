import { printable, VERSION } from '@rigcal/report';
import type { Finding } from './finding';
import { examineGpu, gpuFindings } from './gpu';
import { rosFindings } from './ros';

const row = (label: string, text: string): string => `${label.padEnd(11)}${printable(text)}`;

const linesOf = ({ subject, found, fix }: Finding): string[] => [
  row(subject, found),
  ...(fix === undefined ? [] : [row('', `Fix: ${fix}`)]),
];

export async function diagnose(): Promise<string> {
  const findings = [
    { subject: 'rigcal', found: VERSION },
    { subject: 'Node', found: `${process.versions.node} on ${process.platform} ${process.arch}` },
    ...gpuFindings(await examineGpu()),
    ...rosFindings(process.env),
  ];
  return [...findings.flatMap(linesOf), '', 'A GPU only adds speed, and only a live launch needs ROS.'].join('\n');
}
