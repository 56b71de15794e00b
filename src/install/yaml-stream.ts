import { stringify } from 'yaml';

/** Documents as kubectl reads them: it takes `on` and `0644` in their YAML 1.1 sense. */
export function yamlStream(documents: readonly object[]): string {
  const options = { compat: 'yaml-1.1', aliasDuplicateObjects: false, lineWidth: 0, indentSeq: false };
  return documents.map((document) => stringify(document, options)).join('---\n');
}
