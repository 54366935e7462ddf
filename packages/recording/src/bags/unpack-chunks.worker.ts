import { serve } from '@rigcal/threads';
import { unpackChunks } from './unpack-chunks';

export default serve(unpackChunks, () => []);
