import { code, fieldsOf, formsOf, GENERATED, meaningOf, sentence, table } from './fields.mjs';

const INTRODUCTION = `# Message reference

${GENERATED}

The fields of each message; [MQTT and Sparkplug B](../mqtt.md) says when they are sent. A type with \`?\` is null when the
value is not known. A key that ends in \`Ms\` is in milliseconds, since 1970 UTC if it is a time.
[The JSON Schema](../../config/messages.schema.json) also has the fields inside lists.`;

const HEADER_KEYS = ['schema', 'time', 'console', 'validUntil'];
const ANSWER = 'Answer';

function typeOf(schema) {
  const forms = formsOf(schema);
  const types = forms.flatMap(({ type }) => type);
  const type = forms[0].format === 'date-time' ? 'time' : types[0];
  return `${type}${types.includes('null') ? '?' : ''}${schema.unit ? `, ${schema.unit}` : ''}`;
}

function row(field) {
  const { key, schema, isRequired } = field;
  const absence = schema.default === undefined ? 'optional' : `default ${code(schema.default)}`;
  return [code(key), `${typeOf(schema)}${isRequired ? '' : `, ${absence}`}`, meaningOf(field)];
}

const tableOf = (fields) => table(['Key', 'Type', 'Meaning'], fields.map(row));

export function messagesPage({ definitions }) {
  const isHeader = ({ key }) => HEADER_KEYS.includes(key);
  const section = (name, fields) => [
    `## ${code(name)}`,
    sentence(definitions[name].description),
    ...(fields.length > 0 ? [tableOf(fields)] : []),
  ];
  const whole = (name) => section(name, fieldsOf(definitions[name], 1));
  const ofConsole = (name, depth = 1) =>
    section(
      name,
      fieldsOf(definitions[name], depth).filter((field) => !isHeader(field)),
    );
  const answers = Object.keys(definitions)
    .filter((name) => name.endsWith(ANSWER))
    .flatMap((name) => fieldsOf(definitions[name], 1).map((field) => ({ ...field, only: [name.replace(ANSWER, '')] })));
  return [
    INTRODUCTION,
    'Every message from a console has these, except that `alarm` and `reply` have no `validUntil`.',
    tableOf(fieldsOf(definitions.estimate).filter(isHeader)),
    ...ofConsole('estimate'),
    ...ofConsole('crew'),
    `Each has ${fieldsOf(definitions.crew.properties.people)
      .map(({ key }) => code(key))
      .join(', ')}.`,
    ...ofConsole('forecast', 2),
    ...['health', 'alarm', 'alarms'].flatMap((name) => ofConsole(name)),
    ...section('history', []),
    ...whole('status'),
    ...whole('command'),
    ...ofConsole('reply'),
    ...['ask', 'part'].flatMap(whole),
    'An `answer` holds these, by query.',
    tableOf(answers),
    ...whole('record'),
    ...section('webhook', fieldsOf(definitions.webhook)),
  ].join('\n\n');
}
