import { FixedFilter } from './plugin';

const REASON = "node(s) didn't match the requested node name";

export const nodeName: FixedFilter = {
  passes: ({ spec }, node) => spec.nodeName === node.name,
  explain: () => [{ kind: 'node-name', reason: REASON }],
};
