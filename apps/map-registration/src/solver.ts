import { serveSolves } from '@rigcal/node-support';
import { solve } from './solve';

serveSolves(solve);
