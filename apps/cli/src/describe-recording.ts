import { openRecording, type Recording } from '@rigcal/recording';

/** What is known of a recording without reading its messages. */
export async function describeRecording(path: string): Promise<Pick<Recording, 'files' | 'topics' | 'warnings'>> {
  const recording = await openRecording(path);
  await recording.close();
  return recording;
}
