import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { fileErrorCause, messageOf, type Problem, ProblemsError } from '../errors.js';
import { describeIssue, type Finding } from './describe-issue.js';
import { readLimited } from './read-limited.js';
import { decodeText } from './tables/read-file.js';

const MAX_FILE_MIB = 1;
const MAX_ALIASES = 1000;
const MAX_KEYS = 5000;
const MAX_LISTED = 100;
const BOOLEAN_WORDS: Readonly<Record<string, boolean>> = { yes: true, on: true, no: false, off: false };

/** A parsed YAML file that can say on which line a value stands. */
export class YamlFile {
  private constructor(
    readonly file: string,
    private readonly document: Document,
    private readonly lines: LineCounter,
  ) {}

  static async read(file: string): Promise<YamlFile> {
    const lines = new LineCounter();
    const document = parseDocument(await readLimitedText(file), {
      lineCounter: lines,
      prettyErrors: false,
      merge: true,
      stringKeys: true,
      // The library compares each key with every other.
      uniqueKeys: false,
    });
    const problems = document.errors.map(({ pos, message }) => ({
      file,
      line: lines.linePos(pos[0]).line,
      message: `not valid YAML: ${message}. Check the indentation, quotes and brackets here.`,
    }));
    // The first error on a line names the cause, and the rest follow from it.
    const causes = problems.filter(({ line }, index) => line !== problems[index - 1]?.line);
    if (causes.length > 0) throw new ProblemsError(listed(file, causes, (cause) => cause));
    const flaws = flawsOf(document);
    const located = listed(file, flaws, ({ at, message }) => ({ file, line: lines.linePos(at).line, message }));
    if (located.length > 0) throw new ProblemsError(located);
    return new YamlFile(file, document, lines);
  }

  /** The file's value under `schema`, or everything that stands in its way. */
  validate<Schema extends z.ZodType>(schema: Schema): { value?: z.output<Schema>; problems: Problem[] } {
    const parse = (): z.ZodSafeParseResult<z.output<Schema>> => schema.safeParse(this.data(), { reportInput: true });
    const asTyped = parse();
    for (const issue of asTyped.error?.issues ?? []) this.readAsMeant(issue);
    const { data, error } = asTyped.success ? asTyped : parse();
    const findings = error?.issues.flatMap((issue) => describeIssue(issue, schema)) ?? [];
    return { value: data, problems: listed(this.file, findings, (finding) => this.locate(finding)) };
  }

  data(): unknown {
    try {
      return this.document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
    } catch (error) {
      throw new ProblemsError([{ file: this.file, message: `${messageOf(error)}. Write the values out in full.` }]);
    }
  }

  locate({ path, message }: Finding): Problem {
    const name = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
    const text = name ? `${name.replace(/^\./, '')}: ${message}` : message;
    return { file: this.file, line: this.lineOf(path), message: text };
  }

  /** A missing key is reported on the line of its nearest parent. */
  private lineOf(path: readonly PropertyKey[]): number {
    if (path.length === 0) return 1;
    const parent = this.document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
      : this.document.getIn(path, true);
    return isNode(node) && node.range ? this.lines.linePos(node.range[0]).line : this.lineOf(path.slice(0, -1));
  }

  /** YAML types a bare word by its looks, so `id: 007`, `voice: yes` and an emptied section need the schema's help. */
  private readAsMeant(issue: z.core.$ZodIssue): void {
    const node = this.document.getIn(issue.path, true);
    if (!isScalar(node) || issue.path.length === 0) return;
    const typed = node.source ?? '';
    if (issue.code === 'invalid_value')
      node.value = issue.values.find((word) => word === typed.toLowerCase()) ?? node.value;
    if (issue.code !== 'invalid_type') return;
    if (node.value === null) {
      if (typeof issue.path.at(-1) === 'string') this.document.deleteIn(issue.path);
    } else if (issue.expected === 'string') node.value = typed;
    else if (issue.expected === 'boolean') node.value = BOOLEAN_WORDS[typed.toLowerCase()] ?? node.value;
    else if (issue.expected === 'number' && /^\d+(\.\d+)?$/.test(typed)) node.value = Number(typed);
  }
}

function listed<Item>(file: string, items: readonly Item[], describe: (item: Item) => Problem): Problem[] {
  const more = { file, message: `has ${items.length - MAX_LISTED} more problems, which are not listed.` };
  return [...items.slice(0, MAX_LISTED).map(describe), ...(items.length > MAX_LISTED ? [more] : [])];
}

/** Repeated keys, and sizes at which the library's look-ups would take minutes. `at` counts characters. */
function flawsOf(document: Document): { at: number; message: string }[] {
  const flaws: { at: number; message: string }[] = [];
  const note = (node: unknown, message: string): unknown =>
    flaws.push({ at: (isNode(node) && node.range?.[0]) || 0, message });
  let aliases = 0;
  visit(document, {
    Alias(_key, alias) {
      if (++aliases === MAX_ALIASES + 1) note(alias, `over the limit of ${MAX_ALIASES} aliases. Write the values out.`);
    },
    Map(_key, map) {
      if (map.items.length > MAX_KEYS) note(map, `over the limit of ${MAX_KEYS} keys in one section.`);
      const seen = new Set<unknown>();
      for (const { key } of map.items) {
        const name = isScalar(key) ? key.value : key;
        if (seen.has(name)) note(key, `"${String(name)}" is given twice, and keys must be unique. Remove one.`);
        seen.add(name);
      }
    },
  });
  return flaws;
}

async function readLimitedText(file: string): Promise<string> {
  try {
    // Text pasted from a web page brings no-break spaces and code fences with it. The line numbers stay the same.
    return decodeText(await readLimited(file, MAX_FILE_MIB))
      .replace(/\r\n?/g, '\n')
      .replaceAll('\u00a0', ' ')
      .replace(/^```\w*$/gm, '');
  } catch (error) {
    throw new ProblemsError([{ file, message: `cannot be read: ${fileErrorCause(error)}.` }]);
  }
}

/** Reads `file` under `schema`, or throws every problem with its line. */
export async function readYamlFile<Schema extends z.ZodType>(file: string, schema: Schema): Promise<z.output<Schema>> {
  const { value, problems } = (await YamlFile.read(file)).validate(schema);
  if (value === undefined) throw new ProblemsError(byLine(problems));
  return value;
}

export const byLine = (problems: readonly Problem[]): Problem[] =>
  problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
