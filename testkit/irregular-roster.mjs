import { seededRandom } from '../dist/models/learning/random.js';

const START_HOURS = [5, 6, 7, 9, 14, 15, 18, 19, 22, 23];
const LENGTH_HOURS = [8, 8, 10, 12, 12];

/**
 * A list in CSV from 1 January 2027, in which no two people work alike: runs of any shift, with overtime and days off.
 * The first `changed` people get other duty than they otherwise would.
 */
export function irregularRoster({ people, days = 365, changed = 0 }) {
  // No shift starts or ends in the hours that a change of the clocks skips or repeats.
  const wall = (hours) =>
    new Date(Date.UTC(2027, 0, 1, 0, 60 * (hours % 24 >= 1 && hours % 24 < 3 ? hours + 2 : hours)));
  const stamp = (hours) => wall(hours).toISOString().slice(0, 16);
  const rows = ['operator,start,end'];
  for (let person = 0; person < people; person++) {
    const random = seededRandom(2 * person + Number(person < changed));
    const below = (count) => Math.floor(random() * count);
    for (let day = below(4); day < days; day += 2 + below(3)) {
      const startH = START_HOURS[below(START_HOURS.length)] + below(2) / 2;
      const lengthH = LENGTH_HOURS[below(LENGTH_HOURS.length)];
      for (const lastDay = Math.min(days, day + 2 + below(4)); day < lastDay; day++) {
        const overtimeH = random() < 0.15 ? below(13) / 4 : 0;
        rows.push(`op-${person},${stamp(24 * day + startH)},${stamp(24 * day + startH + lengthH + overtimeH)}`);
      }
    }
  }
  return `${rows.join('\n')}\n`;
}
