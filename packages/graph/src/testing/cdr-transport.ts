import { decodeCdr, encodeCdr } from '@rigcal/messages';
import type { Transport } from '../transport';

/** Sends every message through its wire encoding, so that nothing passes by reference, as between processes. */
export const throughCdr = (inner: Transport): Transport => ({
  publish: (publisher, { topic, message }) =>
    inner.publish(publisher, { topic, message: decodeCdr(topic.type, encodeCdr(topic.type, message)) }),
  subscribe: (topic) => inner.subscribe(topic),
  subscribeAll: (type, accepts) => inner.subscribeAll(type, accepts),
  serve: (name, server) => inner.serve(name, server),
  call: (name) => inner.call(name),
  ready: () => inner.ready(),
  flush: () => inner.flush(),
});
