import { Document, Scalar, visit } from 'yaml';
import { plainScalar } from '../api/yaml-scalars.ts';

/** kubectl takes these for line breaks, drops them or refuses them, unless they are escaped. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * Strings that must be quoted: the merge key, and leading white space, which a block scalar would read as indentation.
 */
const MISREAD = /^<<$|^\s/;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function yamlOf(value: object): string {
  const document = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      const { value: text } = scalar;
      if (typeof text !== 'string') return;
      if (plainScalar(text) !== text || MISREAD.test(text) || text.search(UNPRINTABLE) >= 0)
        scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, indentSeq: false, doubleQuotedAsJSON: true }).replace(UNPRINTABLE, escaped);
}

/**
 * Writes YAML documents, quoting every string that kubectl or a YAML 1.1 or 1.2 parser would read as something else.
 */
export function yamlStream(documents: readonly object[]): string {
  return documents.map(yamlOf).join('---\n');
}
