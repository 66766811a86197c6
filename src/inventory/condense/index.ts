import { dump } from 'js-yaml';
import { condenseObjects } from './objects';
import { compact } from './pick';
import { condensePods } from './pods';
import { condensePools } from './pools';
import { Scrubber } from './scrubber';
import { InputError } from '../../input/input-error';
import { formatVersion, parseVersion } from '../../kubernetes/version';
import { validateInventoryObjects } from '../../workloads/validation';
import { SHORT_FORM } from '../formats/short-form';
import { gapsOf } from '../gaps';
import { Inventory } from '../model';

export interface Condensed {
  readonly text: string;
  /** What was lost that might change a verdict. The text holds them too, so every report repeats them. */
  readonly losses: readonly string[];
}

/** A dump as the short form, with the objects that bear on placement after it, and without addresses or ids. */
export function condense(inventory: Inventory): Condensed {
  if (inventory.autoscaledPools.length > 0 || inventory.nodes.some((node) => !node.observed)) {
    throw new InputError('only dumps are condensed. Pools that are declared are short already: keep their files, and give them to the check as well.');
  }
  validateInventoryObjects(inventory.objects);
  const losses = new Set<string>();
  const pools = condensePools(inventory.nodes, losses);
  const scrubber = new Scrubber(pools.nodeNames);
  const objects = inventory.objects.map(({ object }) => object);
  const pods = condensePods(objects.filter(({ kind }) => kind === 'Pod'), pools.members, scrubber, losses);
  const others = condenseObjects(objects.filter(({ kind }) => kind !== 'Pod'), scrubber, losses);
  const poolEntries = pools.entries.map((pool) => compact({ ...pool, taints: scrubber.scrub(pool.taints) }));
  const reservations = scrubber.scrub(inventory.reservations);
  if (scrubber.hasReplaced) {
    losses.add('Addresses and ids in names and labels were replaced (id1, id2, ...) in the condensed inventory, so a manifest that names one finds nothing.');
  }
  if (inventory.nodes.some((node) => node.images?.length)) {
    losses.add('The condensed inventory does not say which images the nodes hold, so the scheduler\'s slight preference for them is not modelled.');
  }
  const gaps = gapsOf(inventory);
  const shortForm = compact({
    ...SHORT_FORM,
    kubernetesVersion: inventory.kubernetesVersion ?? newestKubelet(inventory),
    observed: true,
    assumptions: scrubber.scrub([...new Set([...inventory.assumptions.filter((assumption) => !gaps.includes(assumption)), ...losses])]),
    pools: poolEntries,
    ...pods,
    reservations,
  });
  // Deeper levels go on one line, which keeps each container, rule and taint to a line of a diff.
  const yamlOf = (document: object, flowLevel: number): string => dump(document, { flowLevel, lineWidth: -1, noRefs: true, skipInvalid: true });
  return { text: [yamlOf(shortForm, 4), ...others.map((object) => yamlOf(object, 2))].join('---\n'), losses: [...losses] };
}

function newestKubelet({ nodes }: Inventory): string | undefined {
  const versions = nodes.flatMap(({ kubeletVersion = '' }) => parseVersion(kubeletVersion) ?? []);
  const [newest] = versions.sort((a, b) => b.minor - a.minor || b.patch - a.patch);
  return newest && formatVersion(newest);
}
