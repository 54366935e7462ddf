/** A node's place among ROS 2 names. */
export interface Placement {
  readonly name: string;
  /** Absolute, with no trailing slash but for the root. */
  readonly namespace: string;
  /** The first rule that matches a name applies. */
  readonly remaps: readonly { readonly from: string; readonly to: string }[];
}

const asPrefix = (namespace: string): string => (namespace === '/' ? '/' : `${namespace}/`);

export const within = (namespace: string, name: string): string =>
  name.startsWith('/') ? name : asPrefix(namespace) + name;

export const fullName = ({ namespace, name }: Placement): string => within(namespace, name);

interface TopicNames {
  /** The name on the graph for one that the node uses. */
  resolve(name: string): string;
  /** The name by which the node knows a topic of the graph, unless a remap hides it. */
  localise(topic: string): string | undefined;
}

export function topicNames(node: Placement): TopicNames {
  const prefix = asPrefix(node.namespace);
  const expand = (name: string) => within(node.namespace, name.replace(/^~/, fullName(node)));
  const rules = node.remaps.map(({ from, to }) => ({ from: expand(from), to: expand(to) }));
  const remap = (topic: string) => rules.find(({ from }) => from === topic)?.to ?? topic;
  const sources = rules.map(({ from }) => from);
  return {
    resolve: (name) => remap(expand(name)),
    localise(topic) {
      const name = [...sources, topic].find((candidate) => remap(candidate) === topic);
      return name?.startsWith(prefix) ? name.slice(prefix.length) : name;
    },
  };
}
