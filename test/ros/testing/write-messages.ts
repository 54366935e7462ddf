// Usage: node write-messages.js FOLDER
// Simulates a rig for drivers.py, and writes it as a bag too.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeCdr, secondsBetween } from '@rigcal/messages';
import { demoRig, simulate, smallRig, writeBag } from '@rigcal/sim';

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });
const { truth, messages } = simulate({ ...demoRig(), duration: 20 });
const index = [];
let first;
for (const { topic, type, message, receivedNs } of messages()) {
  const cdr = encodeCdr(type, message);
  appendFileSync(join(folder, 'messages.cdr'), cdr);
  const seconds = secondsBetween((first ??= receivedNs), receivedNs);
  index.push({ topic, kind: type.split('/')[2], seconds, bytes: cdr.length });
}
writeFileSync(join(folder, 'index.json'), JSON.stringify(index));
writeFileSync(join(folder, 'truth.json'), JSON.stringify(truth));
await writeBag(smallRig(), join(folder, 'small.mcap'));
