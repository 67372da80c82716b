import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EntryAction } from '../../../models/actions.js';
import { byName } from '../../../models/names.js';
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

/** So that the second half of a double click does not land on the page behind. */
const STAYS_OPEN_MS = 400;

export interface EntryRequest {
  readonly action: EntryAction;
  readonly values?: Values;
  /** What it is about, where the fields do not say. */
  readonly subject?: string;
}

/** Words that were typed and not sent, by form and person. They outlast the dialog, and a sign-in that has lapsed. */
const drafts = new Map<string, Values>();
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
  const draftKey = JSON.stringify([action, given?.operator, given?.entry]);
  const dialog = useRef<HTMLDialogElement>(null);
  const recorded = useRef<Values | undefined>(undefined);
  const [openedMs] = useState(room.nowMs);
  const [typed, setTyped] = useState<Values>({ by: typedName, ...drafts.get(draftKey) });
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; problem?: string }>({});
  const people = useFetched<string[]>('/api/people').result ?? [];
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
    dialog.current
      ?.querySelector<HTMLElement>(given?.operator ? 'label:not(.person) > :is(input, select, textarea)' : 'select')
      ?.focus();
  }, []);

  useLayoutEffect(() => {
    dialog.current?.querySelector('.problem')?.scrollIntoView({ block: 'nearest' });
  }, [outcome]);

  const change = (more: Values): void => {
    const all = { ...typed, ...more };
    setTyped(all);
    typedName = all.by;
    const words = fields.flatMap(({ key, input }) => (input === 'text' && key !== 'by' ? [[key, all[key]]] : []));
    drafts.set(draftKey, Object.fromEntries(words));
  };

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (outcome.isBusy) return;
    setOutcome({ isBusy: true });
    const sent = fields.flatMap(({ key, input }) => {
      const value = values[key]?.trim();
      if (!value || input === 'shift') return [];
      return [[key, input === 'rules' ? value.split('\n') : value.replace(/\s+/g, ' ')]];
    });
    try {
      const body = { action, operator: values.operator, entry: values.entry, ...Object.fromEntries(sent) };
      await Promise.all([api('/api/entry', body), new Promise((resolve) => setTimeout(resolve, STAYS_OPEN_MS))]);
      drafts.delete(draftKey);
      recorded.current = values;
      dialog.current?.close();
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
        const known = duties[field.of];
        const choices = (known ? shiftsIn(known) : [])
          .filter(({ endMs }) => endMs > openedMs)
          .map((shift): Choice => [`${exact(shift.startMs)} ${exact(shift.endMs)}`, clock.span(shift)]);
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
        return <input type="datetime-local" {...common} value={clock.fieldOf(value)} onInput={onInput} />;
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
          <button type="button" class="last" disabled={outcome.isBusy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
      {/* Last, so that it moves no control. */}
      {outcome.problem && (
        <p class="problem" role="alert">
          {outcome.problem}
        </p>
      )}
    </dialog>
  );
}
