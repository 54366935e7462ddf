export class SharedResources {
  readonly #resources = new Map<string, Promise<Disposable>>();
  #disposed = false;

  async get<Resource extends Disposable>(key: string, create: () => Promise<Resource>): Promise<Resource> {
    // Work abandoned by a failed graph may still be running, and nothing would dispose what it created.
    if (this.#disposed) throw new Error(`${key} was asked for after the graph ended`);
    if (!this.#resources.has(key)) this.#resources.set(key, create());
    return this.#resources.get(key) as Promise<Resource>;
  }

  /** Newest first, since it may depend on an older one. */
  async dispose(): Promise<void> {
    this.#disposed = true;
    const outcomes = await Promise.allSettled(this.#resources.values());
    for (const outcome of outcomes.reverse()) if (outcome.status === 'fulfilled') outcome.value[Symbol.dispose]();
  }
}
