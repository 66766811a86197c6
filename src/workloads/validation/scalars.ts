import { Check, ScalarShape, mapOf, scalar } from './shape';
import { isRecord } from '../../input/document';
import { isDnsSubdomain, isLabelKey, isLabelValue } from '../../kubernetes/labels';
import { parseQuantity } from '../../kubernetes/quantity';
import { likelyIntent } from '../../kubernetes/spelling';

export const LONGEST_NAME = 253;
const LARGEST_INT32 = 2 ** 31 - 1;
const LARGEST_THOUSANDTHS = BigInt(2) ** BigInt(63) * BigInt(1000);
const LABEL_SYNTAX = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';

/** A value for a message. The content of a list or map is never shown, since it may hold anything. */
export function show(value: unknown): string {
  if (value === null || value === undefined) {
    return 'an empty item';
  }
  if (typeof value === 'object') {
    return isRecord(value) ? 'a map' : 'a list';
  }
  return typeof value === 'string' ? JSON.stringify(value.length > 80 ? `${value.slice(0, 77)}...` : value) : String(value);
}

export function didYouMean(intent: string | undefined): string {
  return intent === undefined ? '' : `; did you mean ${intent}?`;
}

function checkText(value: unknown): string | undefined {
  switch (typeof value) {
    case 'string': return undefined;
    case 'number': return `must be text, but ${value} is read as a number; put it in quotes, as in "${value}"`;
    case 'boolean': return `must be text, but is read as the boolean ${value}; put it in quotes, as in "${value}"`;
    default: return `must be text, not ${show(value)}`;
  }
}

export function textThat(format?: Check<string>): ScalarShape {
  return scalar(checkText, format);
}

export function choiceFault(value: string, choices: readonly string[]): string | undefined {
  if (choices.includes(value)) {
    return undefined;
  }
  const named = choices.filter(Boolean);
  const intent = likelyIntent(value, named) ?? named.find((choice) => value.length > 2 && value.toLowerCase().startsWith(choice.toLowerCase()));
  return `${show(value)} is not one of ${named.join(', ')}${didYouMean(intent)}`;
}

/** List '' among the choices where Kubernetes takes it for the default. */
export function oneOf(...choices: string[]): ScalarShape {
  return scalar((value) => (typeof value === 'string' ? choiceFault(value, choices) : `must be one of ${choices.filter(Boolean).join(', ')}`));
}

export function integer(least = -LARGEST_INT32 - 1, most = LARGEST_INT32): ScalarShape {
  const check = (value: unknown): string | undefined => {
    if (typeof value !== 'number' || !Number.isInteger(value)) {
      const isQuoted = typeof value === 'string' && /^-?\d+$/.test(value);
      return `must be a whole number, not ${show(value)}${isQuoted ? '; remove the quotes' : ''}`;
    }
    return value < least || value > most ? `must be from ${least} to ${most}, not ${value}` : undefined;
  };
  return scalar(check);
}

export function labelKeyFault(key: string): string | undefined {
  return isLabelKey(key) ? undefined : `${show(key)} is not a label key: after an optional domain and "/", ${LABEL_SYNTAX}`;
}

export function labelValueFault(value: string): string | undefined {
  return isLabelValue(value) ? undefined : templateFault(value) ?? `${show(value)} is not a label value: ${LABEL_SYNTAX}`;
}

function checkQuantity(value: unknown): string | undefined {
  const amount = typeof value === 'string' || typeof value === 'number' ? parseQuantity(value) : undefined;
  if (amount === undefined) {
    return templateFault(show(value)) ?? `${show(value)} is not a quantity, such as 250m, 2 or 512Mi${didYouMean(likelyQuantity(value))}`;
  }
  return amount < 0 || amount >= LARGEST_THOUSANDTHS ? `must be from 0 to 8Ei, not ${show(value)}` : undefined;
}

function likelyQuantity(value: unknown): string | undefined {
  const [, number, unit, rest] = /^(\d+(?:[.,]\d{1,2})?) ?(?:([kmgt])(i?b?)|cores?|cpus?)?$/i.exec(typeof value === 'string' ? value : '') ?? [];
  const suffix = unit === undefined || (unit === 'm' && !rest) ? unit ?? '' : `${unit.toUpperCase()}i`;
  return number && number.replace(',', '.') + suffix;
}

function templateFault(value: string): string | undefined {
  return value.includes('{{') ? 'holds a template that has not been rendered; check the output of `helm template` instead' : undefined;
}

export const anything = scalar(() => undefined);
export const text = textThat();
export const flag = scalar((value) => (typeof value === 'boolean' ? undefined : `must be true or false, without quotes, not ${show(value)}`));
export const count = integer(0);
export const seconds = integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
export const quantity = scalar(checkQuantity);
export const countOrPercent = scalar((value) => {
  const isValid = typeof value === 'string' ? /^\d{1,9}%$/.test(value) : count.check(value) === undefined;
  return isValid ? undefined : `must be a whole number without quotes, or a percentage such as 25%, not ${show(value)}`;
});
/** Text that a template may have left unfilled. */
export const renderedText = textThat(templateFault);
export const objectName = textThat((value) => (value.length > LONGEST_NAME ? `must be at most ${LONGEST_NAME} characters` : templateFault(value)));
export const reference = textThat((value) => (
  value === '' || isDnsSubdomain(value) ? undefined : `${show(value)} is not a name: lower-case letters, digits, "-" and "."`
));
export const labelKey = textThat(labelKeyFault);
export const labelValue = textThat(labelValueFault);
export const labels = mapOf(labelValue, labelKeyFault);
export const quantities = mapOf(quantity);
