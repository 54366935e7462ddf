import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { McapWriter, TempBuffer, type McapWriterOptions } from '@mcap/core';
import { encodeCdr, type MessageTypes, type TypeName } from '@rigcal/messages';
import sqlite from 'node-sqlite3-wasm';
import { stringify } from 'yaml';
import { compressor, type Compression } from './compressors';
import { writeRos1 } from './ros1-writer';

export interface Message {
  readonly topic: string;
  readonly type: TypeName;
  readonly message: MessageTypes[TypeName];
  readonly receivedNs: bigint;
}

export type Encoded = Omit<Message, 'message' | 'type'> & { readonly type: string; readonly data: Uint8Array };
type Storage = (path: string, messages: Encoded[]) => Promise<void>;

export const encoded = (each: Message): Encoded => ({ ...each, data: encodeCdr(each.type, each.message) });

export const mcap =
  (compression: Compression = 'none', options: Partial<McapWriterOptions> = {}): Storage =>
  async (path, messages) => {
    const [writable, compress] = [new TempBuffer(), await compressor(compression)];
    const compressChunk = (bytes) => ({
      compression: compression.replace('none', ''),
      compressedData: compress(bytes),
    });
    const writer = new McapWriter({ writable, chunkSize: 30_000, compressChunk, ...options });
    await writer.start({ profile: 'ros2', library: 'test' });
    const channels = new Map();
    for (const { topic, type, data, receivedNs } of messages) {
      if (!channels.has(topic)) {
        const schemaId = await writer.registerSchema({ name: type, encoding: 'ros2msg', data: new Uint8Array() });
        channels.set(
          topic,
          await writer.registerChannel({ topic, schemaId, messageEncoding: 'cdr', metadata: new Map() }),
        );
      }
      await writer.addMessage({
        channelId: channels.get(topic),
        sequence: 0,
        logTime: receivedNs,
        publishTime: 0n,
        data,
      });
    }
    await writer.end();
    writeFileSync(path, writable.get());
  };

const SCHEMA = `
  CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, serialization_format TEXT NOT NULL);
  CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL, timestamp INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE INDEX timestamp_idx ON messages (timestamp ASC);`;

/** Written by SQLite itself. With `logged`, the later half is left in the write-ahead log, as after a power cut. */
export const sqlite3 =
  ({ pageSize = 4096, logged = false } = {}): Storage =>
  async (path, messages) => {
    const database = new sqlite.Database(`${path}.open`);
    database.exec(
      `PRAGMA page_size=${pageSize}; PRAGMA synchronous=OFF; PRAGMA locking_mode=EXCLUSIVE; ${SCHEMA} BEGIN`,
    );
    const ids = new Map();
    for (const [index, { topic, type, data, receivedNs }] of messages.entries()) {
      if (logged && index === messages.length >> 1)
        database.exec('COMMIT; PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0');
      if (!ids.has(topic))
        ids.set(topic, database.run("INSERT INTO topics VALUES (NULL, ?, ?, 'cdr')", [topic, type]).lastInsertRowid);
      database.run('INSERT INTO messages VALUES (NULL, ?, ?, ?)', [ids.get(topic), receivedNs, new Uint8Array(data)]);
    }
    if (database.inTransaction) database.exec('COMMIT');
    for (const suffix of logged ? ['', '-wal'] : ['']) copyFileSync(`${path}.open${suffix}`, path + suffix);
    database.close();
    rmSync(`${path}.open`);
  };

/** Writes a container into an empty folder and returns the path that a user would give. */
export type Container = (folder: string, messages: Message[]) => Promise<string>;

const bare =
  (name: string, store: Storage): Container =>
  async (folder, messages) => {
    await store(join(folder, name), messages.map(encoded));
    return join(folder, name);
  };

const rosbag2 =
  (extension: string, store: Storage, { files = 1, mode = '', version = 9 } = {}): Container =>
  async (parent, messages) => {
    const [folder, compress] = [join(parent, 'bag'), await compressor('zstd')];
    mkdirSync(folder);
    const all = messages
      .map(encoded)
      .map((each) => (mode === 'MESSAGE' ? { ...each, data: compress(each.data) } : each));
    const names = Array.from({ length: files }, (_, k) => `bag_${k}.${extension}${mode === 'FILE' ? '.zstd' : ''}`);
    for (const [k, name] of names.entries()) {
      await store(join(folder, name), all.slice((k * all.length) / files, ((k + 1) * all.length) / files));
      if (mode === 'FILE') writeFileSync(join(folder, name), compress(readFileSync(join(folder, name))));
    }
    const relative_file_paths = names.map((name) => (version < 4 ? `old_name/${name}` : name));
    const information = { version, relative_file_paths, message_count: all.length, compression_mode: mode };
    writeFileSync(join(folder, 'metadata.yaml'), stringify({ rosbag2_bagfile_information: information }));
    return folder;
  };

const ros1 =
  (compression: Compression): Container =>
  async (folder, messages) => {
    await writeRos1(join(folder, 'run.bag'), messages, compression, 25);
    return join(folder, 'run.bag');
  };

export const CONTAINERS = {
  'bare MCAP': bare('run.mcap', mcap()),
  'MCAP with zstd chunks': bare('run.mcap', mcap('zstd')),
  'MCAP with lz4 chunks': bare('run.mcap', mcap('lz4')),
  'MCAP without chunks': bare('run.mcap', mcap('none', { useChunks: false })),
  'MCAP without message indexes': bare('run.mcap', mcap('none', { useMessageIndex: false })),
  'split MCAP': rosbag2('mcap', mcap(), { files: 12 }),
  'MCAP compressed by file': rosbag2('mcap', mcap(), { mode: 'FILE' }),
  'MCAP compressed by message': rosbag2('mcap', mcap(), { mode: 'MESSAGE' }),
  'bare sqlite3': bare('run.db3', sqlite3()),
  'sqlite3 with small pages': bare('run.db3', sqlite3({ pageSize: 512 })),
  'sqlite3 with large pages': bare('run.db3', sqlite3({ pageSize: 65536 })),
  'sqlite3 with a write-ahead log': bare('run.db3', sqlite3({ logged: true })),
  'split sqlite3 of an early version': rosbag2('db3', sqlite3(), { files: 3, version: 3 }),
  'sqlite3 compressed by file': rosbag2('db3', sqlite3(), { mode: 'FILE' }),
  'sqlite3 compressed by message': rosbag2('db3', sqlite3(), { mode: 'MESSAGE' }),
  'ROS 1': ros1('none'),
  'ROS 1 with lz4': ros1('lz4'),
  'ROS 1 with bz2': ros1('bz2'),
} satisfies Record<string, Container>;
