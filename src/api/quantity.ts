const FORM = /^\+?(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const DECIMAL: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A Kubernetes quantity in billionths, rounded up as the API server does; undefined if it is none, or negative. */
export function parseQuantity(quantity: unknown): bigint | undefined {
  const text = typeof quantity === 'string' || typeof quantity === 'number' ? String(quantity).trim() : '';
  const match = text.length <= 64 && FORM.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = '', binary, decimal, exponent = '0'] = match;
  const digits = BigInt(`${whole}${fraction}`) * 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const power = 9 + (decimal ? (DECIMAL[decimal] as number) : Number(exponent)) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(power));
  return power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
}
