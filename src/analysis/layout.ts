import { Wording } from './explain/node-reasons';
import { amountOf } from './explain/words';
import { Layout, NodeGroup } from './layout-types';
import { Model } from './model/build-model';
import { poolOf, usageOf } from './run-summary';
import { Run, restore } from './search/runs';
import { cached, distinct, groupBy, range } from '../kubernetes/collections';
import { ZONE_LABEL } from '../kubernetes/labels';
import { podsThatFit, roomOn } from '../scheduler/cluster-node';
import { fixedObstacles } from '../scheduler/diagnosis';
import { openNodes } from '../scheduler/plugins';
import { NO_NODE } from '../scheduler/pod';
import { PodType } from '../scheduler/pod-type';

export function layoutOf(model: Model, run: Run): Layout {
  const { cluster, scheduler } = model.simulation;
  restore(model, run);
  const types = distinct(model.workloads.map(({ type }) => type));
  const masks = distinct(types.map((type) => openNodes(type, cluster)));
  const sizes = distinct(types.map(({ requests }) => requests));
  const members = [
    ...groupBy(range(cluster.nodes.length), (index) => {
      const node = cluster.nodes[index];
      const tooLarge = sizes.filter((requests) => podsThatFit(requests, node) < 1).length;
      return JSON.stringify([poolOf(node), node.taints, masks.map(({ has }) => has[index]).join(''), tooLarge]);
    }).values(),
  ];
  const doors = new Map<PodType, string[][]>();
  return {
    nodes: cluster.nodes.map((node, index) => ({
      name: node.name,
      zone: node.labels[ZONE_LABEL],
      pool: poolOf(node),
      labels: node.labels,
      usage: usageOf(cluster, [index]),
      pods: [...groupBy(cluster.podsOn[index], ({ workload }) => workload)].map(([{ id, own }, pods]) => ({
        workload: id,
        count: pods.length,
        own,
      })),
    })),
    groups: members.map((nodes): NodeGroup => {
      const [first, ...rest] = nodes.map((node) => cluster.nodes[node]);
      const isWholePool = first.pool !== undefined && cluster.nodes.filter(({ pool }) => pool === first.pool).length === nodes.length;
      return {
        label: isWholePool ? poolOf(first) : `${first.name}${rest.length > 0 ? ` +${rest.length}` : ''}`,
        nodes: [first, ...rest].map(({ name }) => name),
      };
    }),
    workloads: model.workloads.map((workload) => ({
      workload: workload.id,
      shutBy: cached(doors, workload.type, () => {
        const pod = {
          type: workload.type,
          workload,
          ordinal: 0,
          claims: [],
          pin: NO_NODE,
          identity: 0,
          outdated: false,
          node: NO_NODE,
          position: 0,
          terminating: false,
        };
        const wording = new Wording(pod, cluster);
        return members.map(([node]) =>
          distinct([
            ...fixedObstacles(scheduler, pod, node).map((obstacle) => wording.of(obstacle, node)),
            ...[...pod.type.requests]
              .filter(([resource, amount]) => amount > roomOn(cluster.nodes[node], resource))
              .map(([resource, amount]) => `too small for ${amountOf(resource, amount)}`),
          ]),
        );
      }),
    })),
  };
}
