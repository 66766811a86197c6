import { Labels } from '../../kubernetes/types';

const RESERVED_DOMAIN = /(^|\.)(kubernetes|k8s)\.io$/;
const KUBELET_DOMAIN = /(^|\.)(kubelet|node)\.kubernetes\.io$/;
const KUBELET_KEY = new RegExp('^(kubernetes\\.io/(hostname|os|arch)|beta\\.kubernetes\\.io/(os|arch|instance-type)'
  + '|(topology|failure-domain\\.beta)\\.kubernetes\\.io/(zone|region))$');

export function domainOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf('/')));
}

/** A kubelet that is asked to give its node any other label does not start. */
export function kubeletMaySet(key: string): boolean {
  return !RESERVED_DOMAIN.test(domainOf(key)) || KUBELET_DOMAIN.test(domainOf(key)) || KUBELET_KEY.test(key);
}

export function splitLabels(labels: Labels): { readonly kubelet: Labels; readonly administrator: Labels } {
  const where = (allowed: boolean): Labels => Object.fromEntries(Object.entries(labels).filter(([key]) => kubeletMaySet(key) === allowed));
  return { kubelet: where(true), administrator: where(false) };
}

/** As flags and `kubectl label` take them. */
export function labelArguments(labels: Labels): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}
