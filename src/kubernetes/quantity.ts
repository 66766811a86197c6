import { IntOrPercent, Quantity } from './types';

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const LONGEST_QUANTITY = 64;
const THOUSAND = BigInt(1000);

// Manifests repeat a few quantities very many times.
const parsed = new Map<Quantity, bigint | undefined>();

/** The exact amount in thousandths, rounded up as the API server does, or undefined if this is no quantity. */
export function parseQuantity(quantity: Quantity): bigint | undefined {
  return parsed.get(quantity) ?? parsed.set(quantity, thousandthsOf(String(quantity).trim())).get(quantity);
}

function thousandthsOf(text: string): bigint | undefined {
  const match = text.length <= LONGEST_QUANTITY ? QUANTITY.exec(text) : null;
  if (!match || !(match[2] || match[3])) {
    return undefined;
  }
  const [, sign, whole, fraction = '', binary, decimal, exponent] = match;
  const digits = BigInt(whole + fraction) * BigInt(1024) ** BigInt(BINARY_SUFFIXES.indexOf(binary) + 1);
  const scale = 3 - fraction.length + (decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent ?? 0));
  const power = BigInt(10) ** BigInt(Math.abs(scale));
  const amount = scale >= 0 ? digits * power : divideRoundingUp(digits, power);
  return sign === '-' ? -amount : amount;
}

function divideRoundingUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - BigInt(1)) / divisor;
}

/** The scheduler counts cpu in millicores, and all else in whole units, rounded up. */
export function toSchedulerUnits(resource: string, thousandths: bigint): number {
  return Number(resource === 'cpu' ? thousandths : divideRoundingUp(thousandths, THOUSAND));
}

export function isByteResource(resource: string): boolean {
  return resource === 'memory' || resource.endsWith('storage') || resource.startsWith('hugepages-');
}

/** An amount in scheduler units, written as an exact quantity. */
export function formatQuantity(resource: string, amount: number): string {
  if (resource === 'cpu') {
    return amount % 1000 === 0 ? `${amount / 1000}` : `${amount}m`;
  }
  if (amount === 0 || !isByteResource(resource)) {
    return `${amount}`;
  }
  const units: [string, number][] = [['Ti', 2 ** 40], ['Gi', 2 ** 30], ['G', 1e9], ['Mi', 2 ** 20], ['M', 1e6], ['Ki', 2 ** 10]];
  const unit = units.find(([, size]) => amount % size === 0);
  return unit ? `${amount / unit[1]}${unit[0]}` : `${amount}`;
}

/** An amount in scheduler units for people to read: odd byte counts, and many cores, are rounded. */
export function describeAmount(resource: string, amount: number): string {
  const exact = formatQuantity(resource, amount);
  if (resource === 'cpu' && amount >= 10_000) {
    return `${Number((amount / 1000).toFixed(amount < 100_000 ? 2 : 1))}`;
  }
  if (!isByteResource(resource) || amount < 2 ** 20 || exact.length <= 6) {
    return exact;
  }
  return amount < 10 * 2 ** 30 ? `${Math.round(amount / 2 ** 20)}Mi` : `${Number((amount / 2 ** 30).toFixed(1))}Gi`;
}

/** A count, or a percentage of `total` under the given rounding. */
export function scaledCount(value: IntOrPercent, total: number, round: (exact: number) => number): number {
  return typeof value === 'number' ? value : round((parseInt(value, 10) * total) / 100);
}

export function describeThousandths(resource: string, thousandths: bigint): string {
  return thousandths < THOUSAND && thousandths > 0 ? `${thousandths}m` : describeAmount(resource, toSchedulerUnits(resource, thousandths));
}
