/**
 * Parses an unquoted YAML scalar as kubectl does. kubectl follows neither YAML 1.1 nor 1.2 exactly, and uses Go's
 * number syntax.
 */

const WORDS = new Map<string, null | boolean | number>(
  (
    [
      [null, ' ~ null Null NULL'],
      [true, 'y Y yes Yes YES true True TRUE on On ON'],
      [false, 'n N no No NO false False FALSE off Off OFF'],
      [Number.NaN, '.nan .NaN .NAN'],
      [Number.POSITIVE_INFINITY, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [Number.NEGATIVE_INFINITY, '-.inf -.Inf -.INF'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
/** In a number that starts with a dot, and only there, an underscore must stand between digits. */
const FRACTION = /^\.\d+(?:_\d+)*(?:e[-+]?\d+(?:_\d+)*)?$/i;

/** Undefined for what does not fit into 64 bits. */
function integerOf(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text.replace(/^0b([-+])/, '$10b')) ?? [];
  if (!digits) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  return (sign ? BigInt.asIntN : BigInt.asUintN)(64, value) === value ? value : undefined;
}

/** The text itself unless it means something else. An integer that a number cannot hold is a bigint. */
export function plainScalar(text: string): unknown {
  if (WORDS.has(text)) return WORDS.get(text);
  if (!/^[-+\d]/.test(text) && !FRACTION.test(text)) return text;
  const bare = text.replaceAll('_', '');
  const integer = integerOf(bare);
  if (integer !== undefined) return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  return FLOAT.test(bare) && Number.isFinite(Number(bare)) ? Number(bare) : text;
}
