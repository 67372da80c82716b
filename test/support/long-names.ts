const UNITS = [
  'Fluid Catalytic Cracker',
  'Atmospheric Crude Distillation',
  'Vacuum Crude Distillation',
  'Delayed Coker',
  'Diesel Hydrotreater',
  'Diesel Hydrocracker',
  'Continuous Catalytic Reformer',
  'Sulphur Recovery',
  'Utilities and Steam',
  'Tank Farm and Blending',
];
const HOUR_MS = 3_600_000;

/** A made-up refinery whose names are long and differ at their starts, in their middles and at their ends. */
export function longNamedSite(count: number, { hour = 13, withAreas = true, shortOfSleep = 0, sleptHours = 2 } = {}) {
  const perUnit = Math.max(2, Math.ceil(count / UNITS.length));
  const consoles = Array.from({ length: count }, (_, index) => {
    const unit = UNITS[Math.floor(index / perUnit)];
    return {
      id: `desk-${index + 1}`,
      name: `${unit} Console ${(index % perUnit) + 1}`,
      area: withAreas ? unit : undefined,
    };
  });
  const operators = consoles.map((_, index) => ({
    id: `op-${index + 1}`,
    name: `Senior Panel Operator No. ${1001 + index}`,
  }));
  // A zone in which it is now that hour, whenever this runs.
  const hoursAhead = ((hour - new Date().getUTCHours() + 35) % 24) - 11;
  const timezone = `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`;
  const hourMs = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  /** So many hours from the start of this one. */
  const time = (hours: number) => `${new Date(hourMs + Math.round(hours * 60) * 60_000).toISOString().slice(0, 16)}Z`;
  const shift = (operator: string, desk: string, from: number, to: number) =>
    `${operator},${time(from)},${time(to)},${desk}`;
  // At 04:00 this is a night from 22:00 to 06:10.
  const shifts = consoles.flatMap(({ id }, index) =>
    [-168, 0, 168].map((hours) => shift(`op-${index + 1}`, id, hours - 6, hours + 2 + 10 / 60)),
  );
  // The last sleep of those who are short of it ended at 06:00.
  const wokeHours = 6 - hour - (hour < 6 ? 24 : 0);
  const sleeps = operators
    .slice(1, 1 + shortOfSleep)
    .map(({ id }) => `${id},${time(wokeHours - sleptHours)},${time(wokeHours)}`);
  return {
    shift,
    settings: {
      site: { id: 'plant', timezone },
      consoles,
      operators,
      roster: { file: 'roster.csv' },
      sleepLog: shortOfSleep > 0 ? { file: 'sleep.csv' } : undefined,
    },
    files: {
      'roster.csv': ['operator,start,end,console', ...shifts].join('\n'),
      'sleep.csv': ['operator,start,end', ...sleeps].join('\n'),
    },
  };
}
