import type { ChildProcess } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

const KEPT_CHARACTERS = 2000;
const SHOWN_CHARACTERS = 300;
const SHOWN_LINES = 2;

/** Drains a child's stderr. The result gives its last words on one line, without the login or query of any URL. */
export function keepStderr(child: ChildProcess): () => string {
  let tail = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-KEPT_CHARACTERS);
  });
  return () =>
    stripVTControlCharacters(tail)
      .replace(/(?<=:\/\/)[^\s/]*@/g, '')
      .replace(/(:\/\/[^\s?]*)\?[^\s']*/g, '$1')
      .split(/[\r\n]+/)
      .map((line) => line.replace(/\p{Cc}/gu, ' ').trim())
      .filter(Boolean)
      .slice(-SHOWN_LINES)
      .join('; ')
      .slice(-SHOWN_CHARACTERS);
}
