import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ageText } from '../shared/clock.js';
import { Attention, Folded } from './attention.js';
import { find } from './find.js';
import { Grid } from './grid.js';
import { useChoice } from './hooks.js';
import { TILE_SIZES } from './layout.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { capitalised, LevelMark, OperatorLink } from './marks.js';

const SIZE_CHOICES = ['fit', ...TILE_SIZES] as const;
const FIND_KEY = 'midwatch-find';
const MOST_PEOPLE_FOUND = 6;

/** It outlasts a visit to another view, but not the browser's tab. */
function useFindText(): [string, (text: string) => void] {
  const [text, setText] = useState(() => sessionStorage.getItem(FIND_KEY) ?? '');
  const change = (to: string): void => {
    sessionStorage.setItem(FIND_KEY, to);
    setText(to);
  };
  return [text, change];
}

export function Overview({ room }: { room: LiveRoom }): JSX.Element {
  const { site } = useBoard();
  const [typed, setTyped] = useFindText();
  const [choice, choose] = useChoice('tiles', SIZE_CHOICES);
  if (room.tiles.length === 0) {
    return (
      <main class="empty">
        <h2>No consoles yet</h2>
        <p>
          No agent of the site “{site.id}” has been heard. Start one with <code>midwatch run</code>. If one is running,
          check that it has the same <code>site.id</code> and broker, and that the broker's ACL lets this board read{' '}
          <code>midwatch/{site.id}/#</code>.
        </p>
      </main>
    );
  }
  const { tiles, people } = find(typed, room.tiles, room.directory);
  const isFinding = tiles !== room.tiles;
  const oldestMs = Math.min(...room.tiles.map(({ heardAtMs }) => heardAtMs ?? Infinity));
  return (
    <main class="overview">
      <Attention room={room} />
      <section class="consoles" aria-label="Consoles">
        <div class="toolbar">
          <h2>
            {isFinding && `${tiles.length} of `}
            {room.tiles.length} console{room.tiles.length === 1 ? '' : 's'}
          </h2>
          {oldestMs < Infinity && <span class="muted">oldest data {ageText(room.uptimeMs - oldestMs)}</span>}
          <input
            type="search"
            aria-label="Find a console or operator"
            placeholder="Find"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <select aria-label="Tile size" value={choice} onChange={(event) => choose(event.currentTarget.value)}>
            {SIZE_CHOICES.map((size) => (
              <option key={size} value={size}>
                {size === 'fit' ? 'Fit to screen' : `${capitalised(size)} tiles`}
              </option>
            ))}
          </select>
        </div>
        {isFinding && (
          <ul class="found" aria-label="Found">
            <li>
              <button type="button" onClick={() => setTyped('')}>
                Show all
              </button>
            </li>
            {people.length > 0 && <li class="muted">Not at a console:</li>}
            {people.length + tiles.length === 0 && <li class="muted">No console or person is called that.</li>}
            <Folded items={people} most={MOST_PEOPLE_FOUND}>
              {(id) => (
                <li key={id}>
                  <OperatorLink operator={id} />
                </li>
              )}
            </Folded>
          </ul>
        )}
        <Grid room={room} tiles={tiles} sizes={choice === 'fit' ? TILE_SIZES : [choice]} />
        <Legend />
      </section>
    </main>
  );
}

function Legend(): JSX.Element {
  const { levels } = useBoard();
  return (
    <p class="legend">
      <span>KSS 1–9 (80% interval)</span>
      <span>↗ next hour</span>
      {(['elevated', 'high', 'severe'] as const).map((level) => (
        <span key={level}>
          <LevelMark level={level} isCalm /> from {levels[level]}
        </span>
      ))}
      <span>
        <b class="inverse">+1.2</b> above the roster
      </span>
      <span>
        <span class="alarm-mark absent" /> for someone not here
      </span>
      <span class="last">Advisory. Normal does not mean fit for duty.</span>
    </p>
  );
}
