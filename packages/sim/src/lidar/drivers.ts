export const DATATYPES = { u8: 2, u16: 4, u32: 6, f32: 7, f64: 8 } as const;

/** What a field holds. Fields that rigcal has no use for hold zero. */
export type Meaning = 'zero' | 'intensity' | 'beam' | 'seconds' | 'nanoseconds' | 'epoch-seconds' | 'epoch-nanoseconds';

export type Field = readonly [name: string, type: keyof typeof DATATYPES, offset: number, meaning: Meaning];

/** How a driver lays out its points, whose x, y and z are always three f32 in a row. */
export interface Layout {
  readonly step: number;
  readonly fields: readonly Field[];
  /** One row for each beam, one row for each firing, or a single row. */
  readonly rows: 'beams' | 'firings' | 'one';
  /** What x, y and z hold for a ray with no return. */
  readonly missing: number | 'left-out';
  readonly stampAtEnd?: boolean;
  /** Livox's CustomMsg, where x follows the time. Any other layout is a PointCloud2 that begins with x. */
  readonly custom?: boolean;
}

const intensity = (offset: number, type: Field[1] = 'f32'): Field => ['intensity', type, offset, 'intensity'];
const ring = (offset: number): Field => ['ring', 'u16', offset, 'beam'];
const unused = (name: string, type: Field[1], offset: number): Field => [name, type, offset, 'zero'];

const velodyne: Layout = {
  step: 22,
  fields: [intensity(12), ring(16), ['time', 'f32', 18, 'seconds']],
  rows: 'firings',
  missing: NaN,
  stampAtEnd: true,
};
const livoxFields: Field[] = [intensity(12), unused('tag', 'u8', 16), ['line', 'u8', 17, 'beam']];
const xyzirt: Field[] = [intensity(12), ring(16), ['timestamp', 'f64', 18, 'epoch-seconds']];
const robosense: Layout = { step: 16, fields: [intensity(12)], rows: 'firings', missing: NaN };

const layouts = {
  ouster: {
    step: 48,
    fields: [
      intensity(16),
      ['t', 'u32', 20, 'nanoseconds'],
      unused('reflectivity', 'u16', 24),
      ring(26),
      unused('ambient', 'u16', 28),
      unused('range', 'u32', 32),
    ],
    rows: 'beams',
    missing: NaN,
  },
  velodyne,
  'velodyne-flat': { ...velodyne, rows: 'one', missing: 0 },
  livox: { step: 26, fields: [...livoxFields, ['timestamp', 'f64', 18, 'epoch-nanoseconds']], rows: 'one', missing: 0 },
  'livox-custom': {
    step: 20,
    fields: [
      ['offset_time', 'u32', 0, 'nanoseconds'],
      ['reflectivity', 'u8', 16, 'intensity'],
      ['line', 'u8', 18, 'beam'],
    ],
    rows: 'one',
    missing: 0,
    custom: true,
  },
  'livox-untimed': { step: 18, fields: livoxFields, rows: 'one', missing: 0 },
  hesai: { step: 26, fields: xyzirt, rows: 'one', missing: 0 },
  robosense,
  'robosense-end-stamped': { ...robosense, stampAtEnd: true },
  'robosense-timed': { ...robosense, step: 26, fields: xyzirt },
  'robosense-1.3': {
    ...robosense,
    step: 32,
    fields: [intensity(16, 'u8'), ring(18), ['timestamp', 'f64', 24, 'epoch-seconds']],
    stampAtEnd: true,
  },
  nebula: {
    step: 32,
    fields: [
      intensity(12, 'u8'),
      unused('return_type', 'u8', 13),
      ['channel', 'u16', 14, 'beam'],
      unused('azimuth', 'f32', 16),
      unused('elevation', 'f32', 20),
      unused('distance', 'f32', 24),
      ['time_stamp', 'u32', 28, 'nanoseconds'],
    ],
    rows: 'one',
    missing: 'left-out',
  },
  'nebula-legacy': {
    step: 48,
    fields: [
      intensity(16),
      ring(20),
      unused('azimuth', 'f32', 24),
      unused('distance', 'f32', 28),
      unused('return_type', 'u8', 32),
      ['time_stamp', 'f64', 40, 'epoch-seconds'],
    ],
    rows: 'one',
    missing: 'left-out',
  },
  gazebo: { step: 32, fields: [intensity(16), ring(24)], rows: 'beams', missing: Infinity },
  'gazebo-packed': { step: 18, fields: [intensity(12), ring(16)], rows: 'beams', missing: NaN },
} satisfies Record<string, Layout>;

export type Driver = keyof typeof layouts;
export const LAYOUTS: Readonly<Record<Driver, Layout>> = layouts;
