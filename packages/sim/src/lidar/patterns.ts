import { cos, DEGREE, PI, sin, sqrt } from '../math';
import type { PatternSpec } from '../spec';

/** Writes one column, fired at `time`, into a sweep's unit directions in the sensor's frame. */
export type Aim = (column: number, time: number, directions: Float64Array) => void;

export const spinning = (beams: number, columns: number, lowDegrees = -20, highDegrees = -lowDegrees): PatternSpec => ({
  kind: 'spinning',
  beams,
  columns,
  elevation: [lowDegrees * DEGREE, highDegrees * DEGREE],
});

/** A narrow view along x that never repeats, like a Livox Avia's. */
export const rosette = (columns = 4000): PatternSpec => ({ kind: 'rosette', beams: 6, columns });

/** All round, from just below the horizon upwards, never repeating, like a Livox Mid-360. */
export const dome = (columns = 5000): PatternSpec => ({ kind: 'dome', beams: 4, columns });

/** Beams evenly spread over `spread` radians of elevation, which the returned function points as one. */
function createFan(beams: number, spread: number) {
  const offsets = Float64Array.from(
    { length: beams },
    (_, beam) => spread * (beams > 1 ? beam / (beams - 1) - 0.5 : 0),
  );
  const [sines, cosines] = [offsets.map(sin), offsets.map(cos)];
  return (column: number, azimuth: number, elevation: number, directions: Float64Array): void => {
    const x = cos(azimuth);
    const y = sin(azimuth);
    const up = sin(elevation);
    const out = sqrt(1 - up * up);
    for (let beam = 0, at = 3 * beams * column; beam < beams; beam++, at += 3) {
      const level = out * cosines[beam] - up * sines[beam];
      directions[at] = level * x;
      directions[at + 1] = level * y;
      directions[at + 2] = up * cosines[beam] + out * sines[beam];
    }
  };
}

const turns = (hertz: number, time: number): number => 2 * PI * ((hertz * time) % 1);

export function createAim(pattern: PatternSpec): Aim {
  switch (pattern.kind) {
    case 'spinning': {
      const [low, high] = pattern.elevation;
      const point = createFan(pattern.beams, high - low);
      // Clockwise seen from above, as most spinning LiDARs turn.
      return (column, _, directions) =>
        point(column, (-2 * PI * column) / pattern.columns, (low + high) / 2, directions);
    }
    case 'rosette': {
      const point = createFan(pattern.beams, 3 * DEGREE);
      // Two prisms turn opposite ways, and each bends the beams by the same angle.
      const bend = 17.7 * DEGREE;
      return (column, time, directions) => {
        const [first, second] = [turns(113.37, time), turns(-71.91, time)];
        point(column, bend * (cos(first) + cos(second)), bend * (sin(first) + sin(second)), directions);
      };
    }
    case 'dome': {
      const point = createFan(pattern.beams, 6 * DEGREE);
      return (column, time, directions) =>
        point(column, turns(173.83, time), (22.5 + 26.5 * sin(turns(12.71, time))) * DEGREE, directions);
    }
  }
}
