import { serve } from '@rigcal/threads';
import { decodeCloud } from './decode-cloud';

export default serve(decodeCloud, (scan) => (typeof scan === 'string' ? [] : [scan.points, scan.beams]));
