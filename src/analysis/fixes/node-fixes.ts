import { Candidate, editOf, editing, writtenValue } from './candidate';
import { groupBy, maxOf, sortedBy } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, formatLabel } from '../../kubernetes/labels';
import { selectsNode } from '../../kubernetes/selectors';
import { blockingTaints, formatTaint, tolerationOf } from '../../kubernetes/taints';
import { Toleration } from '../../kubernetes/types';
import { ClusterNode, podsThatFit } from '../../scheduler/cluster-node';
import { obstacleFinder } from '../../scheduler/diagnosis';
import { isOpenTo } from '../../scheduler/plugins';
import { Workload } from '../../workloads/workload';
import { openNodesOf } from '../explain/cause';
import { Failure } from '../explain/problems';
import { listed, nameOfWorkload } from '../explain/words';
import { isTemplated } from '../model/pod-factory';
import { Simulation } from '../simulation/simulation';

const MOST_CANDIDATES = 3;

/** A label that all of these nodes and no others have, or else the hostname of the first. */
function labelOf(nodes: readonly ClusterNode[], all: readonly ClusterNode[]): [string, string] | undefined {
  const holders = ([key, value]: [string, string]): ClusterNode[] => all.filter(({ labels }) => labels[key] === value);
  const telling = Object.entries(nodes[0].labels).filter((label) => holders(label).every((node) => nodes.includes(node)));
  return sortedBy(telling, (label) => [-holders(label).length, Number(label[0] === HOSTNAME_LABEL)])[0];
}

function selecting(
  workload: Workload,
  nodes: readonly ClusterNode[],
  all: readonly ClusterNode[],
): { text: string; edit: ReturnType<typeof editOf> } | undefined {
  const label = nodes.length > 0 ? labelOf(nodes, all) : undefined;
  return label && { text: formatLabel(...label), edit: editOf(workload, 'nodeSelector', [label[0]], label[1]) };
}

/** Opens tainted nodes to the pod, and if need be sends it there. Taints that mark a node as unwell are not for tolerating. */
export function tolerating({ cluster: { nodes } }: Simulation, { workload, trouble: { pod } }: Failure): Candidate[] {
  const { spec } = pod.type;
  const tainted = nodes
    .filter((node) => selectsNode(spec, node) && (spec.nodeName ?? node.name) === node.name)
    .map((node) => ({ node, taints: blockingTaints(node.taints, spec.tolerations) }))
    .filter(({ taints }) => taints.length > 0 && !taints.some(({ key }) => key.startsWith('node.kubernetes.io/')));
  const isControlPlane = (text: string): boolean => /node-role\.kubernetes\.io\/(master|control-plane)/.test(text);
  const groups = sortedBy(
    groupBy(tainted, ({ taints }) => listed(taints.map(formatTaint))),
    ([text]) => [Number(isControlPlane(text))],
  );
  const isOnlyChoice = tainted.length > 0 && !nodes.some((node) => isOpenTo(pod.type, node));
  return groups
    .filter(([text]) => isOnlyChoice || !isControlPlane(text))
    .slice(0, MOST_CANDIDATES)
    .flatMap(([text, alike]) => {
      const name = nameOfWorkload(workload);
      const edit = editOf(
        workload,
        'tolerations',
        [],
        [...(writtenValue<Toleration[]>(workload, 'tolerations') ?? []), ...alike[0].taints.map(tolerationOf)],
      );
      const selection = selecting(
        workload,
        alike.map(({ node }) => node),
        nodes,
      );
      return [
        ...editing(`tolerate ${text}`, `let ${name} tolerate ${text}`, edit),
        ...(selection
          ? editing(
            `tolerate ${text}`,
            `run ${name} on ${listed(alike.map(({ node }) => node.name))}: tolerate ${text} and select ${selection.text}`,
            edit,
            selection.edit,
          )
          : []),
      ];
    });
}

/** Sends a rival where the pod cannot go anyway, or the pod's target where the pod can follow. */
export function pinning(simulation: Simulation, { trouble: { pod }, cause }: Failure, rivals: readonly Workload[]): Candidate[] {
  const { nodes } = simulation.cluster;
  const obstaclesOn = obstacleFinder(simulation.scheduler, pod);
  const follows = cause.obstacles.some(({ kind }) => kind === 'affinity');
  const roomy = openNodesOf(simulation, pod)
    .filter((node) => obstaclesOn(node).every(({ kind }) => kind === 'affinity'))
    .map((node) => nodes[node]);
  const isUseless = (node: ClusterNode): boolean => !isOpenTo(pod.type, node) || podsThatFit(pod.type.requests, node) === 0;
  return sortedBy(rivals.filter(isTemplated), ({ type }) => [-maxOf(type.requests, ([, amount]) => amount)])
    .slice(0, MOST_CANDIDATES)
    .flatMap((rival) => {
      const places = (follows ? roomy : nodes.filter(isUseless)).filter((node) => isOpenTo(rival.type, node));
      const selection = rival.source.controller === 'DaemonSet' ? undefined : selecting(rival, places, nodes);
      return selection ? editing('pin', `pin ${nameOfWorkload(rival)} to nodes with ${selection.text}`, selection.edit) : [];
    });
}
