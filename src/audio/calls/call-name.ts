import { createHash } from 'node:crypto';
import { basename } from 'node:path';

/** A converter may add its extension to the old one, and Trunk Recorder keeps a ".raw.wav" beside a cleaned call. */
const FORMAT_ENDING = /(\.raw)?(\.(wav|bwf|mp3|flac|og[ga]|opus|m4a|aac|amr|wma|gsm|au|aiff?|webm))+$/i;

export const isRecording = (name: string): boolean => FORMAT_ENDING.test(name);

export const sideFileOf = (path: string): string => path.replace(FORMAT_ENDING, '.json');

/** What a call's files in several formats have in common, as a hash since a name may say who called, and what not. */
export function nameParts(path: string): { stem: string; format: string } {
  const name = basename(path).toLowerCase();
  const stem = name.replace(FORMAT_ENDING, '');
  return { stem: createHash('sha256').update(stem).digest('base64url'), format: name.slice(stem.length) };
}
