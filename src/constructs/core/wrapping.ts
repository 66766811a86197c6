import { ApiObject } from 'cdk8s';
import { KubeObject } from '../../kubernetes/types';

const WRAPPED = Symbol.for('cdk8s-placement.wrapped');

type Method = (...args: unknown[]) => unknown;
type Wrapper = Method & { [WRAPPED]?: Method };
type Wrappable = Record<string, Wrapper> & { [WRAPPED]?: Record<string, Method> };

/** Wraps a method of one instance, once. False if it is read-only, as a method overridden in Python, Java or Go is. */
export function wrapMethod(instance: object, name: string, around: (inner: () => unknown, ...args: unknown[]) => unknown): boolean {
  const target = instance as Wrappable;
  const inner = target[name];
  if (target[WRAPPED]?.[name]) {
    return true;
  }
  const wrapper: Wrapper = (...args) => around(() => inner.apply(target, args), ...args);
  if (typeof inner !== 'function' || !Reflect.defineProperty(target, name, { value: wrapper, writable: true, configurable: true })) {
    return false;
  }
  wrapper[WRAPPED] = inner;
  Reflect.defineProperty(target, WRAPPED, { value: { ...target[WRAPPED], [name]: inner }, configurable: true });
  return true;
}

/** Whether `toJson` is our wrapper, with nobody's wrapper around it. */
export function hasLastWord(object: ApiObject): boolean {
  return WRAPPED in object.toJson;
}

/**
 * Each time it renders a workload with `spread: true`, cdk8s-plus adds the same terms to the workload's `scheduling` again.
 * Cutting its lists back to their lengths makes every render like the first.
 */
export function renderWithoutTrace(object: ApiObject, toJson: () => unknown): KubeObject {
  const scheduling = (object.node.scope as { scheduling?: object } | undefined)?.scheduling ?? {};
  const lists = Object.values(scheduling).filter(Array.isArray).map((list) => ({ list, length: list.length }));
  try {
    return toJson() as KubeObject;
  } finally {
    lists.forEach(({ list, length }) => list.length > length && list.splice(length));
  }
}

/** The object as it would be without any placement construct. */
export function renderUnplaced(object: ApiObject): KubeObject {
  const toJson = (object as unknown as Wrappable)[WRAPPED]?.toJson ?? object.toJson;
  return renderWithoutTrace(object, () => toJson.call(object));
}
