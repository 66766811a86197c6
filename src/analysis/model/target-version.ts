import { InputError } from '../../input';
import { distinct, sortedBy } from '../../kubernetes/collections';
import { KubernetesVersion, NEWEST_MINOR, OLDEST_MINOR, formatVersion, parseVersion } from '../../kubernetes/version';
import { CheckInput } from '../input';

/** The option, else the inventory's, else the newest kubelet's, since no kubelet is newer than its control plane. */
export function targetVersion({ options, inventory }: CheckInput, assumptions: Set<string>): KubernetesVersion {
  const given = options?.kubernetesVersion ?? inventory.kubernetesVersion;
  const kubelets = distinct(inventory.nodes.map(({ kubeletVersion = '' }) => kubeletVersion)).flatMap(
    (text) => parseVersion(text) ?? [],
  );
  const version = given === undefined ? sortedBy(kubelets, ({ minor, patch }) => [minor, patch]).at(-1) : parseVersion(String(given));
  if (!version && given !== undefined) {
    throw new InputError(`"${given}" is not a Kubernetes version; write it like "1.34" or "1.31.2"`);
  }
  if (!version) {
    assumptions.add(`No Kubernetes version is given, so the rules of 1.${NEWEST_MINOR} apply.`);
    return { minor: NEWEST_MINOR, patch: Infinity };
  }
  const minor = Math.min(NEWEST_MINOR, Math.max(OLDEST_MINOR, version.minor));
  if (minor !== version.minor) {
    assumptions.add(
      `Kubernetes ${formatVersion(version)} is outside 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}, so the rules of 1.${minor} apply.`,
    );
    return { minor, patch: Infinity };
  }
  return version;
}
