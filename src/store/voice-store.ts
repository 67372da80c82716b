import type { Interval } from '../models/time.js';
import type { HeardWindow } from '../models/voice/shift-voice.js';
import type { SpeakerEvidence } from '../models/voice/speaker-evidence.js';
import { BaselineStore, type Seat } from './baseline-store.js';
import type { Database } from './database.js';
import { blobOf, floatsOf } from './float-blobs.js';
import { idsIn } from './records/personal-tables.js';

/** What is kept of a window. Never its audio. */
export type StoredWindow = HeardWindow & { readonly console: string };

interface Row {
  console: string;
  endMs: number;
  measures: string;
  embedding: Uint8Array | null;
}

/** The windows of recent shifts and the entries of earlier ones, from which a restart rebuilds each voice. */
export class VoiceStore {
  readonly baselines: BaselineStore;

  constructor(
    private readonly database: Database,
    private readonly graphId: string,
  ) {
    this.baselines = new BaselineStore(database, graphId);
  }

  add(operator: string, window: StoredWindow): void {
    const { console, endMs, embedding, ...measures } = { embedding: null, ...window };
    const sql = 'REPLACE INTO voice_windows VALUES (?, ?, ?, ?, ?, ?)';
    this.database.write(sql, operator, console, endMs, JSON.stringify(measures), this.graphId, blobOf(embedding));
  }

  /** Wipes what was measured of windows that have turned out not to be the operator's alone. */
  reject({ operator, console }: Seat, { startMs, endMs }: Interval, evidence: SpeakerEvidence): void {
    this.database.write(
      `UPDATE voice_windows SET measures = ?, embedding = NULL WHERE operator = ? AND console = ? AND end_ms BETWEEN ? AND ?`,
      JSON.stringify({ unscored: 'rejected', evidence }),
      operator,
      console,
      startMs,
      endMs,
    );
  }

  /** The last window at a console in that time, whoever it was put down to. */
  latestAt(console: string, { startMs, endMs }: Interval): Pick<HeardWindow, 'endMs' | 'evidence'> | undefined {
    const [row] = this.database.all<Pick<Row, 'endMs' | 'measures'>>(
      'SELECT end_ms AS endMs, measures FROM voice_windows WHERE console = ? AND end_ms BETWEEN ? AND ? ORDER BY end_ms DESC LIMIT 1',
      console,
      startMs,
      endMs,
    );
    return row && { endMs: row.endMs, evidence: JSON.parse(row.measures).evidence };
  }

  /** Embeddings from another encoder graph cannot be compared with today's, so they read as missing. */
  *read(operator: string, { startMs, endMs }: Interval): Generator<StoredWindow> {
    const rows = this.database.iterate<Row>(
      `SELECT console, end_ms AS endMs, measures, iif(graph = ?, embedding, NULL) AS embedding
       FROM voice_windows WHERE operator = ? AND end_ms BETWEEN ? AND ? ORDER BY end_ms`,
      this.graphId,
      operator,
      startMs,
      endMs,
    );
    for (const { console, endMs, measures, embedding } of rows)
      yield Object.assign(JSON.parse(measures), { console, endMs, embedding: floatsOf(embedding) });
  }

  /** Those who have a baseline. */
  operators(): string[] {
    return idsIn(this.database, 'voice_lessons');
  }
}
