import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import type { PersonEntry } from '../../../messages/entries.js';
import type { Alarm } from '../../board/view.js';
import { EntryDialog, type EntryRequest } from './entry-dialog.js';
import type { Values } from './entry-forms.js';
import { type Fetched, linkTo, useFetched } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';

/** Other agents hear of an entry a moment after this board does. */
const SPREADS_WITHIN_MS = 2000;
const VIEW_OPENS_WITHIN_MS = 100;
const SAID_FOR_MS = 8000;
const DONE = {
  absence: 'Absence recorded',
  cover: 'Cover assigned',
  holdover: 'Holdover recorded',
  swap: 'Swap recorded',
  deviation: 'Deviation recorded',
  mitigation: 'Mitigation logged',
  undo: 'Entry undone',
};

const EntriesContext = createContext({ open: (_request: EntryRequest): void => {}, version: '' });

/** Changes when anyone has recorded or undone something, and again once every agent should know. */
export const useEntriesVersion = (): string => useContext(EntriesContext).version;

/** One person's, or everyone's. */
export const useEntries = (operator = ''): Fetched<PersonEntry[]> =>
  useFetched(`/api/entries?${new URLSearchParams({ operator })}`, useEntriesVersion());

/** Holds the dialog for the whole page, so that a half-filled form outlives the alarm or the row that opened it. */
export function Entries({ room, children }: { room: LiveRoom; children: ComponentChildren }): JSX.Element {
  const [request, open] = useState<EntryRequest>();
  const [said, say] = useState('');
  const [settled, settle] = useState(room.entryRevision);
  useEffect(() => {
    const timer = setTimeout(settle, SPREADS_WITHIN_MS, room.entryRevision);
    return () => clearTimeout(timer);
  }, [room.entryRevision]);
  useEffect(() => {
    const timer = setTimeout(say, SAID_FOR_MS, '');
    return () => clearTimeout(timer);
  }, [said]);
  const version = `${room.entryRevision} ${settled}`;
  const onClose = (recorded?: Values): void => {
    open(undefined);
    if (!request || !recorded) return;
    say(`${DONE[request.action]} for ${room.directory.person(recorded.operator ?? '').name}.`);
    if (request.action === 'absence' && !location.hash.includes('view=cover'))
      location.hash = linkTo({ view: 'cover' });
    if (request.action === 'absence' || request.action === 'cover') setTimeout(focusOpenShifts, VIEW_OPENS_WITHIN_MS);
  };
  return (
    <EntriesContext.Provider value={useMemo(() => ({ open, version }), [version])}>
      {children}
      {request && <EntryDialog request={request} room={room} onClose={onClose} />}
      <p class="said" role="status">
        {said}
      </p>
    </EntriesContext.Provider>
  );
}

/** They show what an absence or cover has done, and the button that was pressed may now be another candidate's. */
const focusOpenShifts = (): void => document.querySelector<HTMLElement>('.open-shifts h2')?.focus();

export function EntryButton({
  children,
  label,
  ...request
}: EntryRequest & { children: string; label?: string }): JSX.Element | null {
  const { open } = useContext(EntriesContext);
  if (useBoard().isReadOnly) return null;
  return (
    <button type="button" aria-label={label} onClick={() => open(request)}>
      {children}
    </button>
  );
}

/** What can be recorded in answer to an alarm or a notice about a person. A row of its own keeps it still when others go. */
export function AlarmEntryButtons({ alarm, isBrief }: { alarm: Alarm; isBrief?: boolean }): JSX.Element | null {
  const { type, operator } = alarm;
  const isHours = type === 'hours' || type === 'hours-soon';
  if (operator === null || (isBrief && !isHours)) return null;
  return (
    <div class="record">
      {isHours && (
        <EntryButton action="deviation" values={{ operator }}>
          Record a deviation
        </EntryButton>
      )}
      {!isBrief && (
        <EntryButton action="mitigation" values={{ operator }}>
          Log a mitigation
        </EntryButton>
      )}
    </div>
  );
}
