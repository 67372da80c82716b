import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EntryAction } from '../../../models/actions.js';
import { byName } from '../../../models/names.js';
import { MS_PER_MINUTE } from '../../../models/time.js';
import { api } from '../shared/api.js';
import {
  type Choice,
  type Duties,
  ENTRY_FORMS,
  exact,
  type Field,
  limitsAtStake,
  RECORDED_BY,
  shiftsIn,
  type Values,
} from './entry-forms.js';
import { useFetched } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { TimeInput } from './time-input.js';

/** So that the second half of a double click does not land on the page behind. */
const STAYS_OPEN_MS = 400;

export interface EntryRequest {
  readonly action: EntryAction;
  readonly values?: Values;
  /** What it is about, where the fields do not say. */
  readonly subject?: string;
}

/** A form that is opened later is more likely about something else. */
const DRAFT_LASTS_MS = 15 * MS_PER_MINUTE;

interface Draft {
  readonly openedMs: number;
  /** The id of each thing that has been sent, so that a second try cannot record it twice. */
  readonly ids: Map<string, string>;
  typed: Values;
  usedMs: number;
}

/** Forms that were neither recorded nor cancelled. They outlast Esc, and a sign-in that has lapsed. */
const drafts = new Map<string, Draft>();

function draftFor(key: string, nowMs: number): Draft {
  const left = drafts.get(key);
  return left && nowMs - left.usedMs < DRAFT_LASTS_MS
    ? left
    : { openedMs: nowMs, usedMs: nowMs, ids: new Map(), typed: {} };
}

let typedName: string | undefined;

interface DialogProps {
  readonly request: EntryRequest;
  readonly room: LiveRoom;
  /** With what was recorded, if anything. */
  readonly onClose: (recorded?: Values) => void;
}

const useDuties = (operator: string | undefined): Duties | undefined =>
  useFetched<Duties>(operator ? `/api/duties?${new URLSearchParams({ operator })}` : undefined).result;

export function EntryDialog({ request: { action, values: given, subject }, room, onClose }: DialogProps): JSX.Element {
  const { clock, supervisor } = useBoard();
  const { title, effect, defaults, ...form } = ENTRY_FORMS[action];
  const fields = supervisor === null ? [...form.fields, RECORDED_BY] : form.fields;
  const draftKey = JSON.stringify([supervisor, action, given]);
  const dialog = useRef<HTMLDialogElement>(null);
  const recorded = useRef<Values | undefined>(undefined);
  const [draft] = useState(() => draftFor(draftKey, room.nowMs));
  const { openedMs } = draft;
  const [typed, setTyped] = useState<Values>({ by: typedName, ...draft.typed });
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; problem?: string }>({});
  const { result: people = [], problem: unlisted } = useFetched<string[]>('/api/people');
  const problem = outcome.problem ?? unlisted;
  const chosen = { ...given, ...typed };
  const duties: Record<string, Duties | undefined> = {
    operator: useDuties(defaults && chosen.operator),
    with: useDuties(chosen.with),
  };
  const seat =
    room.tiles.find(({ estimate }) => estimate?.operator === chosen.operator) ??
    (room.tiles[1] ? undefined : room.tiles[0]);
  const values: Values = {
    at: seat?.console,
    ...(action === 'mitigation' && { from: exact(openedMs) }),
    ...(duties.operator && defaults?.(duties.operator, openedMs)),
    ...chosen,
  };
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(given?.operator ? '[name]:not([name=operator])' : 'select')?.focus();
  }, []);

  useLayoutEffect(() => {
    dialog.current?.querySelector('.problem')?.scrollIntoView({ block: 'nearest' });
  }, [outcome]);

  const shiftChoices = (of: string): Choice[] =>
    (duties[of] ? shiftsIn(duties[of]) : [])
      .filter(({ endMs }) => endMs > openedMs)
      .map((shift): Choice => [`${exact(shift.startMs)} ${exact(shift.endMs)}`, clock.span(shift)]);

  const keep = (): void => void drafts.set(draftKey, Object.assign(draft, { usedMs: room.nowMs }));

  const change = (more: Values): void => {
    // The times of one person's shift are not left standing for the next person who is chosen.
    const outdated = fields.flatMap((field) => {
      if (field.input !== 'shift' || !(field.of in more)) return [];
      const times = field.fills.map((key) => typed[key]).join(' ');
      return shiftChoices(field.of).some(([key]) => key === times) ? field.fills : [];
    });
    draft.typed = Object.fromEntries(Object.entries({ ...typed, ...more }).filter(([key]) => !outdated.includes(key)));
    keep();
    setTyped(draft.typed);
    typedName = draft.typed.by;
  };

  const finish = (): void => {
    drafts.delete(draftKey);
    dialog.current?.close();
  };

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (outcome.isBusy) return;
    setOutcome({ isBusy: true });
    keep();
    const sent = fields.flatMap(({ key, input }) => {
      const value = values[key]?.trim();
      if (!value || input === 'shift') return [];
      return [[key, input === 'rules' ? value.split('\n') : value.replace(/\s+/g, ' ')]];
    });
    try {
      const body = { action, operator: values.operator, entry: values.entry, ...Object.fromEntries(sent) };
      const id = draft.ids.get(JSON.stringify(body)) ?? crypto.randomUUID();
      draft.ids.set(JSON.stringify(body), id);
      await Promise.all([
        api('/api/entry', { ...body, id }),
        new Promise((resolve) => setTimeout(resolve, STAYS_OPEN_MS)),
      ]);
      recorded.current = values;
      finish();
    } catch (error) {
      setOutcome({ problem: (error as Error).message });
    }
  };

  const named = (ids: readonly string[], nameOf: (id: string) => { name: string }): Choice[] =>
    ids
      .map((id): Choice => [id, nameOf(id).name])
      .map(([id, name]): Choice => [id, name === id ? id : `${name} (${id})`])
      .sort((a, b) => byName(a[1], b[1]));

  const control = (field: Field): JSX.Element => {
    const value = values[field.key] ?? '';
    const common = { name: field.key, required: !field.isOptional, value };
    const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void =>
      change({ [field.key]: currentTarget.value });
    const select = (choices: readonly Choice[], none = '', more = {}): JSX.Element => (
      <select {...common} onInput={onInput} {...more}>
        {[['', none], ...choices].map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    );
    switch (field.input) {
      case 'person':
        return select(named([...new Set([...people, ...(value ? [value] : [])])], room.directory.person));
      case 'console':
        return select(
          named(
            [...new Set([...room.tiles.map(({ console }) => console), ...(value ? [value] : [])])],
            room.directory.console,
          ),
        );
      case 'choice':
        return select(field.choices);
      case 'rules': {
        const atStake = duties.operator ? limitsAtStake(duties.operator) : '';
        return select(atStake ? [[atStake, `Only ${atStake.replaceAll('\n', ', ')}`]] : [], 'All');
      }
      case 'shift': {
        const [fromKey, toKey] = field.fills;
        const choices = shiftChoices(field.of);
        const times = `${values[fromKey]} ${values[toKey]}`;
        return select(choices, values[fromKey] ? 'The times below' : 'None', {
          required: false,
          value: choices.some(([key]) => key === times) ? times : '',
          onInput: ({ currentTarget }: { currentTarget: HTMLSelectElement }) => {
            const [from = '', to = ''] = currentTarget.value.split(' ');
            change({ [fromKey]: from, [toKey]: to });
          },
        });
      }
      case 'time':
        return <TimeInput {...common} onTime={(time) => change({ [field.key]: time })} />;
      case 'text':
        return field.isWide ? (
          <textarea rows={2} maxLength={field.longest} {...common} onInput={onInput} />
        ) : (
          <input maxLength={field.longest} {...common} onInput={onInput} />
        );
    }
  };

  return (
    <dialog
      ref={dialog}
      class="panel entry"
      aria-labelledby="entry-title"
      onCancel={(event) => outcome.isBusy && event.preventDefault()}
      // A browser does not let a second Esc be cancelled, and the answer would go unseen.
      onKeyDown={(event) => outcome.isBusy && event.key === 'Escape' && event.preventDefault()}
      onClose={() => onClose(recorded.current)}
    >
      <h2 id="entry-title">{title}</h2>
      {subject && <b>{subject}</b>}
      <p class="muted">{effect}</p>
      <form onSubmit={submit}>
        {fields.map((field) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: `control` gives one
          <label key={field.key} class={`${field.input} ${'isWide' in field ? 'wide' : ''}`}>
            <span>{field.label}</span>
            {control(field)}
          </label>
        ))}
        <div class="actions">
          <button type="submit" class="primary" aria-disabled={outcome.isBusy}>
            {action === 'undo' ? 'Undo it' : 'Record'}
          </button>
          <button type="button" class="last" disabled={outcome.isBusy} onClick={finish}>
            Cancel
          </button>
        </div>
      </form>
      {/* Last, so that it moves no control. */}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
    </dialog>
  );
}
