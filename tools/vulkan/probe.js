// Exits with 0 if Dawn finds an adapter. The Vulkan loader reads its environment once, so each try is a new process.
import { create } from 'webgpu';

const gpu = create([]);
process.exit((await gpu.requestAdapter()) ? 0 : 1);
