/** A fault in what the user gave. Its message is one line that names the file or topic, the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
