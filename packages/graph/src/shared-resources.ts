interface Entry {
  readonly key: string;
  readonly resource: Promise<Disposable>;
  readonly users: Set<object>;
  isOffered: boolean;
}

/** Newest first, since it may depend on an older one. */
async function disposeAll(entries: readonly Entry[]): Promise<void> {
  const outcomes = await Promise.allSettled(entries.map(({ resource }) => resource));
  for (const outcome of outcomes.reverse()) if (outcome.status === 'fulfilled') outcome.value[Symbol.dispose]();
}

export class SharedResources {
  #entries: Entry[] = [];
  #disposed = false;

  async get<Resource extends Disposable>(
    user: object,
    key: string,
    create: () => Promise<Resource>,
  ): Promise<Resource> {
    // Work abandoned by a failed graph may still be running, and nothing would dispose what it created.
    if (this.#disposed) throw new Error(`${key} was asked for after the graph ended`);
    let entry = this.#entries.find((each) => each.key === key && (each.isOffered || each.users.has(user)));
    if (!entry) this.#entries.push((entry = { key, resource: create(), users: new Set(), isOffered: true }));
    entry.users.add(user);
    return entry.resource as Promise<Resource>;
  }

  /** What a failed node used may be why it failed, such as a lost GPU, so nobody else is given it. */
  abandon(user: object): Promise<void> {
    for (const entry of this.#entries) if (entry.users.delete(user)) entry.isOffered = false;
    const unused = this.#entries.filter(({ users }) => users.size === 0);
    this.#entries = this.#entries.filter((entry) => !unused.includes(entry));
    return disposeAll(unused);
  }

  dispose(): Promise<void> {
    this.#disposed = true;
    return disposeAll(this.#entries.splice(0));
  }
}
