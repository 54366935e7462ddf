import { InputError, reading } from '@rigcal/messages';
import { BLOCK_BYTES, type Block, type Contents, type RecordedMessage, type TopicFilter } from '../../recording';
import type { BagFile } from '../bag-file';
import { createChannel, tally, toRecorded, type Channel, type Entry } from '../channel';
import { Pages } from './pages';
import { forEachLeaf, readCells, readColumns, readPayload, readRows, type Cell } from './tables';

export const SQLITE_MAGIC = 'SQLite format 3\0';

type Row = Entry & { readonly cell: Cell };

/**
 * rosbag2's tables, read straight from the pages. SQLite itself refuses a file that is cut short, and on Node 20 it
 * needs either a compiler or a lock folder beside the bag.
 */
class SqliteBag {
  private readonly channels = new Map<bigint, Channel>();
  private readonly blocks: Block[] = [];
  private leaves: number[] = [];
  private rows: Row[] = [];
  private bytes = 0;

  constructor(
    private readonly file: BagFile,
    private readonly pages: Pages,
  ) {}

  async open(): Promise<Contents> {
    const { pages } = this;
    const lease = this.file.lease();
    const schema = [...(await readRows(pages, 1, 4, lease)).values()];
    const [topics, messages] = ['topics', 'messages'].map((table) => {
      const root = schema.find(([kind, name]) => kind === 'table' && name === table)?.[3];
      if (typeof root === 'bigint') return Number(root);
      throw new InputError(`has no table "${table}": it is not a ROS 2 bag, or was cut before its first message`);
    });
    for (const [id, [, name, type, encoding]] of await readRows(pages, topics, 4, lease)) {
      const isTopic = typeof name === 'string' && typeof type === 'string';
      if (isTopic)
        this.channels.set(
          BigInt(id),
          createChannel(name, type, typeof encoding === 'string' && encoding ? encoding : 'cdr'),
        );
    }
    lease.end();
    const whole = pages.claimed <= pages.count && forEachLeaf(pages, messages, (leaf, cells) => this.add(leaf, cells));
    if (!whole) this.salvage();
    this.closeBlock();
    const contents = { format: 'sqlite3', topics: [...this.channels.values()], blocks: this.blocks };
    if (!whole) this.file.warnCut(contents.topics, contents.blocks);
    return contents;
  }

  /** The pages that lead to early rows may lie past the cut, so every page is looked at. */
  private salvage(): void {
    this.closeBlock();
    this.blocks.length = 0;
    for (const channel of this.channels.values()) channel.count = 0;
    const found = [];
    for (let leaf = 2; leaf <= this.pages.count; leaf++) {
      const rows = this.rowsOf(readCells(this.pages, leaf));
      if (rows.length > 0) found.push({ leaf, first: rows[0].cell.rowid, last: rows[rows.length - 1].cell.rowid });
    }
    let reached = -1;
    for (const { leaf, first, last } of found.sort((a, b) => a.first - b.first || b.last - a.last)) {
      // A page that was freed still shows rows that have moved.
      if (first <= reached) continue;
      this.add(leaf, readCells(this.pages, leaf));
      reached = last;
    }
  }

  /** A row is (id, topic_id, timestamp, data) in every version of rosbag2. */
  private rowsOf(cells: readonly Cell[]): Row[] {
    return cells.flatMap((cell) => {
      const [, topic, received, data] = readColumns(cell.local, 4);
      const channel = typeof topic === 'bigint' && this.channels.get(topic);
      if (!channel || typeof received !== 'bigint' || !Buffer.isBuffer(data)) return [];
      const lastPage = cell.overflow + this.pages.overflowPages(cell.size - cell.local.length) - 1;
      const isCut = this.pages.claimed > this.pages.count && lastPage > this.pages.count;
      return isCut ? [] : { cell, channel, received };
    });
  }

  private add(leaf: number, cells: readonly Cell[]): void {
    this.leaves.push(leaf);
    for (const row of this.rowsOf(cells)) {
      this.rows.push(row);
      this.bytes += row.cell.size;
    }
    if (this.bytes >= BLOCK_BYTES) this.closeBlock();
  }

  private closeBlock(): void {
    const { leaves, rows, bytes } = this;
    const read = (wants: TopicFilter) => reading(this.file.path, () => this.read(leaves, wants));
    if (rows.length > 0) this.blocks.push({ ...tally(rows), bytes, read });
    [this.leaves, this.rows, this.bytes] = [[], [], 0];
  }

  private async read(leaves: readonly number[], wants: TopicFilter): Promise<RecordedMessage[]> {
    const lease = this.file.lease();
    const stored = [];
    for (const { cell, channel, received } of leaves.flatMap((leaf) => this.rowsOf(readCells(this.pages, leaf)))) {
      if (!wants(channel.name)) continue;
      const payload = await readPayload(this.pages, cell, lease);
      const data = payload && readColumns(payload, 4)[3];
      if (Buffer.isBuffer(data)) stored.push({ channel, received, data });
      else this.file.warn(`damaged messages on ${channel.name} are left out`);
    }
    return toRecorded(stored, lease);
  }
}

export const openSqlite = async (file: BagFile): Promise<Contents> =>
  new SqliteBag(file, await Pages.open(file)).open();
