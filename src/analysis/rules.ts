export interface RuleText {
  readonly summary: string;
  readonly description: string;
}

function rule(summary: string, description: string): RuleText {
  return { summary, description };
}

/** Every rule id that a finding can have. Users accept findings by these, so they never change. */
export const RULES = {
  'no-matching-node': rule(
    'No node has the labels or the name that the pod asks for',
    'The node selector, required node affinity or node name, with what a RuntimeClass or the namespace adds, matches no node.',
  ),
  'untolerated-taint': rule(
    'Every node that the pod selects is tainted or cordoned',
    'A selector sends a pod to nodes, but only a toleration lets it onto a tainted one.',
  ),
  'pod-too-large': rule(
    'The pod is larger than any node that is open to it',
    'Its requests exceed what those nodes can allocate, even when they are empty.',
  ),
  'insufficient-resources': rule(
    'The open nodes have no room left',
    'Requests of cpu, memory, pod slots or another resource fill every node that the pod may use.',
  ),
  'too-few-nodes': rule(
    'Anti-affinity needs more nodes or zones than are open',
    'Required pod anti-affinity, of this pod or of those already there, shuts the remaining nodes.',
  ),
  'host-port-conflict': rule(
    'The host port is taken on every open node',
    'Two pods cannot hold one host port. With hostNetwork, every container port is a host port.',
  ),
  'affinity-unmet': rule(
    'The pod cannot join the pods that it must run beside',
    'No pod matches its required pod affinity, or there is no room where one does.',
  ),
  'spread-unsatisfiable': rule(
    'A hard topology spread leaves no node',
    'The emptiest domain cannot take a pod and the others may not get further ahead, or the nodes lack the label.',
  ),
  'volume-unavailable': rule(
    'The pod cannot have its volume',
    'A claim is missing, has no volume, is held by another pod, or is bound where the pod cannot run.',
  ),
  'kubelet-refusal': rule(
    'The kubelet would refuse a pod that names its node',
    'nodeName skips the scheduler, but the kubelet still checks resources, ports, labels and NoExecute taints.',
  ),
  'scheduling-gated': rule(
    'The pod has scheduling gates',
    'The scheduler does not try it until a controller removes them. Accept the finding if one does.',
  ),
  'bare-pod-preempted': rule(
    'A Pod without a controller is preempted',
    'A pod of higher priority takes its place, and nothing makes it anew.',
  ),
  'unknown-priority-class': rule(
    'The PriorityClass does not exist',
    'The API server refuses pods that name a class which it does not have.',
  ),
  'unknown-runtime-class': rule(
    'The RuntimeClass does not exist',
    'The API server refuses pods that name a class which it does not have.',
  ),
  'invalid-resources': rule(
    'Admission refuses the requests or limits',
    'They break a LimitRange, exceed their own limit once defaults apply, or are missing where a quota needs them.',
  ),
  'quota-exceeded': rule('A ResourceQuota has no room for the pod', 'The pod is never created, so it does not even show as Pending.'),
  'node-selector-conflict': rule(
    'The pod contradicts a selector that is forced on it',
    'Its namespace or RuntimeClass demands another value of the same label.',
  ),
  'invalid-pod': rule(
    'The pod sets a field that only admission may set',
    'Priority, preemption policy and overhead come from classes.',
  ),
  'rollout-deadlock': rule(
    'An update never finishes',
    'A new pod cannot start while the old ones run, and the strategy removes no old pod until one does.',
  ),
  'drain-blocked': rule(
    'A disruption budget blocks a drain',
    'The budget never allows the eviction, so the drain, and a cluster upgrade with it, hangs.',
  ),
  'drain-strands-pods': rule('Drained pods have nowhere to go', 'Their replacements stay Pending while the node is cordoned.'),
  'loss-strands-pods': rule(
    'Pods cannot come back after a loss',
    'Lost nodes stay in the cluster, tainted. They still count as spread domains, and zonal disks stay behind.',
  ),
  'taint-strands-pods': rule(
    'Pods that a taint evicts have nowhere to go',
    'A NoExecute taint evicts the pods that do not tolerate it, and their replacements stay Pending.',
  ),
  'scale-does-not-fit': rule(
    'The added replicas do not fit',
    'At the given scale, or with every autoscaler at its maximum, some pods stay Pending.',
  ),
  'pool-empty': rule(
    'A dedicated pool has no nodes',
    'No node of the inventory has its labels, and it is neither planned nor autoscaled.',
  ),
  'pool-node-untainted': rule("A pool's node lacks the pool's taint", 'Without the taint, any pod may land there.'),
  'pool-intruder': rule(
    'An outsider can land in a dedicated pool',
    "It tolerates the pool's taints without selecting the pool. DaemonSets are exempt.",
  ),
  'preempts-pods': rule('The pod fits only by preempting others', 'Running pods of lower priority are evicted to make room.'),
  'selector-misses-pods': rule(
    'An anti-affinity or spread selector does not match the pods it is meant for',
    'The rule is valid, and does nothing.',
  ),
  'preference-unmet': rule('No node meets a preference', 'The preferred node affinity is valid, and does nothing.'),
  'daemon-set-without-nodes': rule('A DaemonSet matches no node', 'It makes no pods on this cluster.'),
  'millibyte-quantity': rule(
    'Memory or storage is written in thousandths of a byte',
    'The suffix m means milli. Mi or M is most likely meant.',
  ),
  'shared-single-node-volume': rule(
    'Pods on several nodes may share a ReadWriteOnce volume',
    'The scheduler does not check this; the second node fails to attach the volume.',
  ),
  'unknown-scheduler': rule(
    'The pod names a scheduler that is not in the manifests',
    "It is checked by the default scheduler's rules, and stays Pending if nothing serves that name.",
  ),
  'unchecked-resource': rule(
    'A resource seems to make pods that are not checked',
    'Register its kind, or reserve capacity for its pods.',
  ),
  'bare-pod-lost': rule('A Pod without a controller does not come back', 'A drain also needs --force to remove it.'),
  'empty-dir-lost': rule('A drain deletes emptyDir data', 'It needs --delete-emptydir-data to do so.'),
  'stateful-set-waits': rule(
    "A StatefulSet's pod waits for its lost node's deletion",
    'It is made anew only once the Node is deleted or has the out-of-service taint.',
  ),
  'never-evicted': rule('The pod tolerates an unreachable node for ever', 'It is not replaced until the Node is deleted.'),
  'neighbour-stranded': rule('A pod from the inventory cannot come back', 'It is not from these manifests, so the verdict stands.'),
  'unused-acceptance': rule('An acceptance matches no finding', 'Remove it, so that it cannot hide a later fault.'),
} as const;

export type RuleId = keyof typeof RULES;
