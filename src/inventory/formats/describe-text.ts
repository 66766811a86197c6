import { ownedBy, TEMPLATE_HASH_LABEL } from './declared-pods';
import { readNodeObject } from './node-object';
import { InputError } from '../../input/input-error';
import { SourceLocation } from '../../input/location';
import { HOSTNAME_LABEL } from '../../kubernetes/labels';
import { FieldPath } from '../../kubernetes/objects';
import { formatQuantity } from '../../kubernetes/quantity';
import { ObjectMeta, ResourceList } from '../../kubernetes/types';
import { Declarations } from '../declarations';
import { Field } from '../field';
import { InventoryNode, MIRROR_ANNOTATION, SUMMARY_ANNOTATION } from '../model';
import { amountOf, isRequestable, readListedResources, readName } from '../node-fields';
import { DUMP_COMMAND, GENERATED_CHARACTER } from '../well-known';

interface Line {
  readonly text: string;
  readonly location: SourceLocation;
}

/** The lines under each heading of one node, the rest of the heading's own line first. */
type Sections = Map<string, Line[]>;

const HEADING_OF_FIELD: Readonly<Record<string, string>> = {
  labels: 'Labels', taints: 'Taints', conditions: 'Conditions', allocatable: 'Allocatable',
};
const DEPLOYMENT_POD = new RegExp(`^(.+-(${GENERATED_CHARACTER}{6,10}))-${GENERATED_CHARACTER}{5}$`);
const DAEMON_POD = new RegExp(`^(.+)-${GENERATED_CHARACTER}{5}$`);

export function isDescribeText(head: string): boolean {
  return /(?:^|\s)Name:\s+\S+\s+Roles?:/.test(head);
}

/** Reads the output of `kubectl describe nodes`. */
export function readDescribeText(text: string, file: string, into: Declarations): void {
  for (const sections of splitNodes(text, file)) {
    const listed = readNodeObject(nodeObjectOf(sections));
    into.nodes.push(listed);
    readPods(sections, listed.node, into);
  }
  into.assumptions.add('`kubectl describe nodes` gives only the names and requests of running pods. Their labels, host ports, priorities and '
    + `placement rules are unknown, and their owners are guessed from their names. For an exact check, use: ${DUMP_COMMAND}`);
}

function splitNodes(text: string, file: string): Sections[] {
  const nodes: Sections[] = [];
  let margin: number | undefined;
  let section: Line[] = [];
  text.replace(/\u00a0/g, ' ').split(/\r\n?|\n/).forEach((line, index) => {
    const content = line.trim();
    const indent = line.length - line.trimStart().length;
    const [, heading, rest] = /^([A-Z][\w -]*):(.*)$/.exec(content) ?? [];
    margin ??= heading === 'Name' ? indent : undefined;
    const location = { file, line: index + 1 };
    if (heading !== undefined && margin !== undefined && indent <= margin) {
      if (heading === 'Name') {
        nodes.push(new Map());
      }
      section = [{ text: rest.trim(), location }];
      nodes[nodes.length - 1].set(heading, section);
    } else if (content !== '') {
      section.push({ text: content, location });
    }
  });
  return nodes;
}

function rowsOf(sections: Sections, heading: string): Line[] {
  return (sections.get(heading) ?? []).filter(({ text }) => text !== '' && text !== '<none>');
}

function pairsOf(sections: Sections, heading: string, separator: string): Record<string, string> {
  return Object.fromEntries(rowsOf(sections, heading).map(({ text }) => {
    const [key, ...rest] = text.split(separator);
    return [key, rest.join(separator).trim()];
  }));
}

function nodeObjectOf(sections: Sections): Field {
  const [name] = sections.get('Name')!;
  const missing = ['Labels', 'Taints', 'Allocatable', 'System Info'].find((heading) => !sections.has(heading));
  if (missing !== undefined) {
    throw new InputError(`the description of node ${name.text} has no "${missing}:" section. Is it cut short?`, name.location);
  }
  const conditions = rowsOf(sections, 'Conditions').map(({ text }) => text.split(/\s+/)).filter(([type]) => !/^(Type|-+)$/.test(type));
  const node = {
    metadata: { name: name.text, labels: pairsOf(sections, 'Labels', '='), annotations: pairsOf(sections, 'Annotations', ':') },
    spec: { taints: rowsOf(sections, 'Taints').map(({ text }) => text), unschedulable: sections.get('Unschedulable')?.[0].text === 'true' },
    status: {
      conditions: conditions.map(([type, status]) => ({ type, status })),
      allocatable: pairsOf(sections, 'Allocatable', ':'),
      nodeInfo: { kubeletVersion: pairsOf(sections, 'System Info', ':')['Kubelet Version'] },
    },
  };
  return new Field(node, ([, field, key]: FieldPath = []) => {
    const rows = rowsOf(sections, HEADING_OF_FIELD[field]);
    return (rows.find(({ text }) => text.startsWith(`${key}`)) ?? rows[0] ?? name).location;
  });
}

function readPods(sections: Sections, node: InventoryNode, into: Declarations): void {
  const [total, ...lines] = sections.get('Non-terminated Pods') ?? [];
  const rows = lines.filter(({ text }) => !/^(Namespace\s|---)/.test(text));
  if (!total) {
    into.assumptions.add('Some nodes are described without their pods, and are taken to be empty.');
  } else if (parseInt(total.text.slice(1), 10) !== rows.length) {
    throw new InputError(`node ${node.name} has ${total.text} pods, but ${rows.length} lines follow. Is it cut short or wrapped?`, total.location);
  }
  const listed = rows.map(({ text, location }) => {
    const [namespace, name, cpu, , memory] = text.split(/\s+/).filter((cell) => !cell.startsWith('('));
    const requests = readListedResources(new Field({ cpu, memory }, () => location));
    [namespace, name].forEach((cell) => readName(new Field(cell, () => location)));
    const identity = guessIdentity(name, node.name);
    const metadata = { name, namespace, ...identity, annotations: { ...identity.annotations, [SUMMARY_ANNOTATION]: 'true' } };
    const spec = { nodeName: node.name, containers: [{ name: 'all', resources: { requests } }] };
    into.objects.push({ object: { apiVersion: 'v1', kind: 'Pod', metadata, spec }, locate: () => location });
    return requests;
  });
  const perNode = unlistedRequests(sections, listed);
  if (Object.keys(perNode).length > 0) {
    into.reservations.push({ nodeLabels: { [HOSTNAME_LABEL]: node.labels[HOSTNAME_LABEL] ?? node.name }, perNode });
  }
}

/** The table of pods has only cpu and memory. GPUs and the rest show in the node's totals. */
function unlistedRequests(sections: Sections, listed: readonly ResourceList[]): ResourceList {
  const unlisted: Record<string, string> = {};
  for (const { text, location } of rowsOf(sections, 'Allocated resources')) {
    const [, resource, total] = /^([a-z]\S*)\s+(\d\S*)/.exec(text) ?? [];
    if (resource !== undefined) {
      const totals = readListedResources(new Field({ [resource]: total }, () => location));
      const rest = listed.reduce((left, requests) => left - amountOf(requests, resource), amountOf(totals, resource));
      Object.assign(unlisted, rest > 0 && isRequestable(resource) ? { [resource]: formatQuantity(resource, rest) } : {});
    }
  }
  return unlisted;
}

function guessIdentity(pod: string, node: string): ObjectMeta {
  if (pod.endsWith(`-${node}`)) {
    return { annotations: { [MIRROR_ANNOTATION]: 'true' } };
  }
  const [, replicaSet, hash] = DEPLOYMENT_POD.exec(pod) ?? [];
  if (replicaSet !== undefined) {
    return { ...ownedBy('ReplicaSet', replicaSet), labels: { [TEMPLATE_HASH_LABEL]: hash } };
  }
  const daemonSet = DAEMON_POD.exec(pod)?.[1];
  const statefulSet = /^(.+)-\d+$/.exec(pod)?.[1];
  if (daemonSet !== undefined) {
    return ownedBy('DaemonSet', daemonSet);
  }
  return statefulSet === undefined ? {} : ownedBy('StatefulSet', statefulSet);
}
