/** Always with a point and never with an exponent: ROS 2 refuses integers among doubles, and PyYAML reads 1e-7 as text. */
export const decimal = (value: number): string => value.toFixed(9).replace(/^-(?=[0.]+$)/, '');

export const yamlList = (values: readonly number[]): string => `[${values.map(decimal).join(', ')}]`;

/** A JSON string is a YAML one too. */
export const yamlText = (text: string): string => JSON.stringify(text);

export const yamlComments = (notes: readonly string[]): string[] => notes.map((note) => `# ${note}`);

export const indented = (lines: readonly string[], depth = 1): string[] =>
  lines.map((line) => '  '.repeat(depth) + line);

/** An exported file, and what its comments warn of. */
export interface Exported {
  readonly lines: readonly string[];
  readonly caveats: readonly string[];
}
