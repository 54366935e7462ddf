import { replay, topics, type Result } from 'rigcal';

const run = replay({ bag: process.argv[2], reference: 'lidar_top' });
let heard: number[] = [];
run.subscribe(topics.pose.of('imu_link')).subscribe(({ pose }) => {
  const { x, y, z } = pose.pose.position;
  heard = [x, y, z];
});
const result: Result = await run.result;
console.log(JSON.stringify({ heard, result }));
