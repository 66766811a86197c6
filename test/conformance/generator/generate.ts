import { createHash } from 'node:crypto';
import { Dice } from './dice';
import { daemonRollout, drain, loss, rollout, scale } from './families/day-two';
import { allFilters, hostPorts, nodeFilters, podAffinity, topologySpread } from './families/filters';
import { daemons, mixedWhatIf, mixture } from './families/mixtures';
import { preemption } from './families/preemption';
import { admission, podLevelRequests, quotas, requests } from './families/requests';
import { firstChoice, lastSlot, packing } from './families/scoring';
import { sharedClaim, volumeTemplates } from './families/volumes';
import { Draft } from './objects';
import { Case } from '../cases/case';

/** A change to what a family makes voids its stored recordings, so add a family rather than change one. */
const FAMILIES: Readonly<Record<string, (dice: Dice) => Draft>> = {
  'node-filters': nodeFilters,
  'host-ports': hostPorts,
  'pod-affinity': podAffinity,
  'topology-spread': topologySpread,
  'all-filters': allFilters,
  requests,
  'pod-level-requests': podLevelRequests,
  admission,
  quotas,
  'first-choice': firstChoice,
  'last-slot': lastSlot,
  packing,
  preemption,
  'volume-templates': volumeTemplates,
  'shared-claim': sharedClaim,
  mixture,
  daemons,
  rollout,
  'daemon-rollout': daemonRollout,
  drain,
  loss,
  scale,
  'mixed-what-if': mixedWhatIf,
};

export const FAMILY_NAMES = Object.keys(FAMILIES);

/** The families whose fields an older API server refuses, with the minor version that they need. */
export const NEEDS_MINOR: Readonly<Record<string, number>> = { 'pod-level-requests': 34 };

export function familyOf(name: string): string {
  return name.replace(/-\d+$/, '');
}

/** The case that `FAMILY-SEED` names. */
export function generate(name: string): Case {
  const family = familyOf(name);
  if (!FAMILY_NAMES.includes(family)) {
    throw new Error(`There is no family "${family}". There are ${FAMILY_NAMES.join(', ')}.`);
  }
  const draft = FAMILIES[family](new Dice(createHash('sha256').update(name).digest().readInt32BE()));
  const [inventory, manifests] = [draft.inventory, draft.manifests].map((objects) => JSON.parse(JSON.stringify(objects.filter(Boolean))));
  return { name, about: `Generated, family ${family}.`, inventory, manifests, whatIf: draft.whatIf };
}

/** The names of `count` seeds from `first` on, with the families taking turns. */
export function caseNames(families: readonly string[], first: number, count: number): string[] {
  return Array.from({ length: count }, (_, offset) => families.map((family) => `${family}-${first + offset}`)).flat();
}
