import { isShippedRuleSet, parseRuleSetName } from '../../config/hours-schema.js';
import { packagePath } from '../../files/package-path.js';
import { readYamlFile } from '../../files/yaml-file.js';
import type { HoursRules } from '../../models/hours/rules.js';
import { hoursRulesSchema } from './rules-schema.js';

/** Reads a shipped rule set by its name, or a site's own from a YAML file. */
export async function loadHoursRules(nameOrFile: string): Promise<HoursRules> {
  const file = isShippedRuleSet(nameOrFile)
    ? packagePath(`config/hours/${nameOrFile}.yaml`)
    : parseRuleSetName(nameOrFile);
  return readYamlFile(file, hoursRulesSchema);
}
