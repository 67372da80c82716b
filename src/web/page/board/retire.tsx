import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../../files/text.js';
import { isRetirable, type Tile } from '../../board/view.js';
import { api } from '../shared/api.js';
import { linkTo } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { ConsoleName } from './marks.js';

interface Props {
  readonly tile: Tile;
  readonly room: LiveRoom;
}

/** For a console that will not be heard from again. */
export function Retire({ tile, room }: Props): JSX.Element | null {
  const [isAsking, setAsking] = useState(false);
  // Kept here, so that it outlasts Esc.
  const [note, setNote] = useState('');
  if (useBoard().isReadOnly || room.lostSinceMs !== null || !isRetirable(tile.staleness)) return null;
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Retire this console
      </button>
      {isAsking && (
        <RetireDialog tile={tile} room={room} note={note} setNote={setNote} onClose={() => setAsking(false)} />
      )}
    </>
  );
}

interface DialogProps extends Props {
  readonly note: string;
  readonly setNote: (note: string) => void;
  readonly onClose: () => void;
}

function RetireDialog({ tile, room, note, setNote, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isWholeAgent, setWholeAgent] = useState(false);
  const [problem, setProblem] = useState<string>();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const ofAgent = room.tiles.filter(({ agent, staleness }) => agent && agent === tile.agent && isRetirable(staleness));
  const alarms = (isWholeAgent ? ofAgent : [tile]).flatMap(({ alarms }) => alarms);
  const alarmCount = alarms.filter(({ severity }) => severity === 'alarm').length;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    api('/api/retire', { console: tile.console, isWholeAgent, note }).then(
      () => location.replace(linkTo({})),
      (error: Error) => setProblem(error.message),
    );
  };
  return (
    <dialog ref={dialog} class="panel" aria-labelledby="retire-title" onClose={onClose}>
      <h2 id="retire-title">
        Retire <ConsoleName id={tile.console} />
      </h2>
      <p>
        It leaves this board until its agent is heard again.{' '}
        {alarmCount > 0 && <b>{counted(alarmCount, 'alarm', 'alarms')} will go with it.</b>} This is logged.
      </p>
      <form onSubmit={submit}>
        <label>
          Reason
          <input required maxLength={1000} value={note} onInput={(event) => setNote(event.currentTarget.value)} />
        </label>
        {ofAgent.length > 1 && (
          <label class="tick">
            <input type="checkbox" checked={isWholeAgent} onChange={() => setWholeAgent(!isWholeAgent)} /> All{' '}
            {ofAgent.length} stale consoles of agent {tile.agent}
          </label>
        )}
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <div class="actions">
          <button type="submit" class="primary">
            Retire
          </button>
          <button type="button" class="last" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
