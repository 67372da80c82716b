import type { JSX } from 'preact';
import type { Learning } from '../../../messages/queries/answers.js';
import { MS_PER_MINUTE } from '../../../models/time.js';
import type { Merged } from '../../../mqtt/queries/query-client.js';
import type { LearningStatus } from '../../../site/learning/status.js';
import { type Fetched, useFetched } from './hooks.js';
import { type LiveRoom, liveAgents } from './live-room.js';
import { Gaps, Table } from './marks.js';

const REFRESH_MS = 10 * MS_PER_MINUTE;
const OUTPUTS: readonly { output: LearningStatus['output']; title: string; examples: string }[] = [
  { output: 'sleepiness', title: 'Sleepiness', examples: 'Check-ins' },
  { output: 'reactionSpeed', title: 'Reaction speed', examples: 'Reaction tests' },
  { output: 'vocalFatigue', title: 'Vocal fatigue', examples: 'Pairs of shifts' },
];
const STATE_TEXTS: Readonly<Record<LearningStatus['state'], string>> = {
  collecting: 'Not yet tested',
  failed: 'Has not passed',
  promoted: 'In use',
  demoted: 'Withdrawn',
};

export const useLearning = (room: LiveRoom): Fetched<Merged<Learning>> =>
  useFetched('/api/learning', `${Math.floor(room.nowMs / REFRESH_MS)} ${liveAgents(room)}`);

export const hasLearned = ({ result }: Fetched<Merged<Learning>>): boolean =>
  result?.data.standings.some(({ examples, tests }) => examples + tests > 0) ?? false;

/** What the voice has earned at this site. Each agent learns for itself. */
export function Voice({ room }: { room: LiveRoom }): JSX.Element {
  const fetched = useLearning(room);
  const all = fetched.result?.data.standings ?? [];
  const hindered = all.filter(({ output, hindrance }) => output === 'sleepiness' && hindrance);
  const statuses = all.filter(({ hindrance, examples, tests }) => !hindrance || examples + tests > 0);
  return (
    <main class="sheet">
      <div class="heading">
        <h2>What the voice has earned here</h2>
      </div>
      <p>
        A model learned from speech is used only while it passes a test on shifts that it has not seen. Until then,
        changed speech can add a little to the estimate and ask for a check-in, but it never alarms.
      </p>
      <Gaps fetched={fetched} />
      {hindered.length > 0 && (
        <section class="panel" aria-label="Not learning">
          <h2>Not learning</h2>
          <Table
            rows={hindered}
            empty=""
            columns={[
              { title: 'Agent', cell: ({ agent }) => agent },
              { title: 'What is missing', cell: ({ hindrance }) => hindrance },
            ]}
          />
        </section>
      )}
      {statuses.length > 0 &&
        OUTPUTS.map(({ output, title, examples }) => (
          <section key={output} class="panel" aria-label={title}>
            <h2>{title}</h2>
            <Table
              rows={statuses.filter((status) => status.output === output)}
              empty="No agent learns this."
              columns={[
                { title: 'Agent', cell: ({ agent }) => agent },
                {
                  title: 'Status',
                  cell: ({ state, synthetic }) => (
                    <b>
                      {STATE_TEXTS[state]}
                      {synthetic && ' (synthetic history)'}
                    </b>
                  ),
                },
                { title: examples, numeric: true, cell: (status) => status.examples },
                { title: 'More needed', numeric: true, cell: ({ examplesNeeded }) => examplesNeeded || '–' },
                { title: 'Why', cell: ({ summary }) => summary },
              ]}
            />
          </section>
        ))}
    </main>
  );
}
