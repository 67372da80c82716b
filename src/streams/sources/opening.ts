const SAMPLE_BYTES = Float32Array.BYTES_PER_ELEMENT;

/**
 * How a stream's last connection began, from its first sound on. Live sound never comes twice bit for bit, so a
 * connection that begins the same way is playing a recording, or a backlog that has been heard.
 */
export class Opening {
  private known = Buffer.alloc(0);
  private knownBytes = 0;
  private atByte = 0;
  /** The last sample, while the connection has brought only silence. */
  private silence?: Buffer;
  private isNew = false;

  /** Whether this connection has brought sound, and all of it has been heard before. */
  get isRepeat(): boolean {
    return !this.isNew && this.atByte > 0;
  }

  /** Whether the repeat has gone on for as long as is remembered. */
  get isWholeRepeat(): boolean {
    return this.isRepeat && this.atByte === this.known.length;
  }

  /** Starts on another connection, of which this much will be remembered. */
  begin(keptBytes: number): void {
    if (keptBytes !== this.known.length) [this.known, this.knownBytes] = [Buffer.alloc(keptBytes), 0];
    [this.atByte, this.silence, this.isNew] = [0, Buffer.alloc(0), false];
  }

  /** Takes the connection's next 32-bit samples, cut anywhere. */
  add(bytes: Buffer): 'silence' | 'heard before' | 'new' {
    const sound = this.afterSilence(bytes)?.subarray(0, this.known.length - this.atByte);
    if (!sound) return 'silence';
    const [from, to] = [this.atByte, this.atByte + sound.length];
    this.atByte = to;
    this.isNew ||= to > this.knownBytes || !sound.equals(this.known.subarray(from, to));
    if (!this.isNew) return 'heard before';
    this.knownBytes = from + sound.copy(this.known, from);
    return 'new';
  }

  private afterSilence(bytes: Buffer): Buffer | undefined {
    if (!this.silence) return bytes;
    const joined = Buffer.concat([this.silence, bytes]);
    // A-law's silence is a constant, but not zero.
    const first = joined.findIndex((byte, at) => at >= SAMPLE_BYTES && byte !== joined[at - SAMPLE_BYTES]);
    this.silence = first < 0 ? joined.subarray(-SAMPLE_BYTES) : undefined;
    return first < 0 ? undefined : joined.subarray(first);
  }
}
