/** tools/bundle.js builds each worker's program beside the rest of the bundle. */
export const workerFile = (name: string): URL => new URL(`./${name}.js`, import.meta.url);
