// All that a check needs only once it runs. It is loaded through `loadEngine`.
export { manifestsFor, workloadIdOf } from './manifests';
export { explainPlusSpread } from './plus-spread';
export { checkManifests } from '../../analysis/check';
export { headroomOf } from '../../analysis/headroom';
export { formatReport } from '../../report';
export { someOf } from '../../report/wording';
export { writeOutput } from '../../report/write-output';
export { resolveInventory } from '../cluster/resolve-inventory';
