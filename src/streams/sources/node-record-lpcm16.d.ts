declare module 'node-record-lpcm16' {
  import type { ChildProcessWithoutNullStreams } from 'node:child_process';

  const library: {
    record(options: {
      recorder: string;
      device: string;
      sampleRate: number;
      channels: number;
      audioType: 'raw' | 'wav';
    }): {
      readonly process: ChildProcessWithoutNullStreams;
    };
  };
  export default library;
}
