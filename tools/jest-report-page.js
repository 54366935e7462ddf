// Gives Jest the module `rigcal:report-page`, as the build does.
import { stop } from 'esbuild';
import { bundleReportPage } from './report-page.js';

export const { script, style } = await bundleReportPage();
await stop();
