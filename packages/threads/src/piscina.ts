import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';

/** It finds its threads' own program beside its files, so it cannot be bundled. Small inputs never load it. */
export const loadPiscina = () => createRequire(import.meta.url)('piscina') as typeof Piscina;
