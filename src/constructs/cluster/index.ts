export * from './bin-packing-scheduler';
export * from './dedicated-node-pool';
export * from './karpenter-node-pool';
export * from './node-setup';
export * from './openshift-machine-set';
export * from '../../inventory/node-inventory';
export * from '../../inventory/props';
