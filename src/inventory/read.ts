import { resolve } from 'node:path';
import { Declarations } from './declarations';
import { Field } from './field';
import { isDescribeText, readDescribeText } from './formats/describe-text';
import { readEc2InstanceTypes } from './formats/ec2-instance-types';
import { readNodeObject } from './formats/node-object';
import { isProvisioner } from './formats/provisioners';
import { isShortForm, readShortForm } from './formats/short-form';
import { isFromCluster } from './listed-objects';
import { readName } from './node-fields';
import { DUMP_COMMAND } from './well-known';
import { Document, InputError, Manifest, displayName, filesIn, isFolder, isRecord, manifestsOf, parseDocuments, readTextFile } from '../input';
import { groupOf, valueAt } from '../kubernetes/objects';
import { validateShapes } from '../workloads/validation';

/** A text format shows itself within this many characters, even below a prompt or a title. */
const HEAD_LENGTH = 4096;
const UNREAD_POOL_KINDS = ['cluster.x-k8s.io/MachineDeployment', 'cluster.x-k8s.io/MachinePool', 'karpenter.sh/Provisioner'];

/** Reads files and folders of any format, each file once. */
export function readFiles(paths: readonly string[], into: Declarations): void {
  const files = paths.flatMap((path) => (isFolder(path) ? filesIn(path) : [path]));
  new Map(files.map((file) => [resolve(file), file])).forEach((file) => readText(readTextFile(file), displayName(file), into));
  into.files.push(...paths.map(displayName));
}

export function readText(text: string, file: string, into: Declarations): void {
  const head = text.slice(0, HEAD_LENGTH);
  if (isDescribeText(head)) {
    readDescribeText(text, file, into);
    return;
  }
  refuseTable(head, file);
  const documents = parseDocuments(text, file);
  if (documents.length === 0) {
    throw new InputError(`is empty. Did the command that writes it fail? An inventory comes from: ${DUMP_COMMAND}`, { file });
  }
  documents.forEach((document) => readDocument(document, into));
}

function refuseTable(head: string, file: string): void {
  const table = /^[ \t]*(?:NAME[ \t]+STATUS[ \t]|(?:node\/)?[a-z0-9][-a-z0-9.]*[ \t]+(?:Not)?Ready\S*[ \t])/m.exec(head);
  if (table && !/^(?:apiVersion|kind):/m.test(head)) {
    const cause = 'is a table from `kubectl get nodes`, which shows no taints and no capacity, even with --show-labels. Run this instead: ';
    throw new InputError(`${cause}${DUMP_COMMAND} > cluster.yaml`, { file, line: head.slice(0, table.index).split('\n').length });
  }
}

export function readDocument(document: Document, into: Declarations): void {
  const root = new Field(document.value, (path) => document.locate(path));
  if (typeof document.value !== 'object') {
    root.fail(`is plain text, and no inventory. An inventory comes from: ${DUMP_COMMAND}`);
  } else if (isRecord(document.value) && isShortForm(document.value)) {
    readShortForm(root, into);
  } else if (isRecord(document.value) && 'InstanceTypes' in document.value) {
    readEc2InstanceTypes(root).forEach((type) => into.describedInstanceTypes.push(type));
  } else {
    manifestsOf([document]).forEach((manifest) => readManifest(manifest, into));
  }
}

export function readManifest(manifest: Manifest, into: Declarations): void {
  const { object } = manifest;
  if (object.kind === 'Pod') {
    readPod(manifest, into);
  } else if (/^nodes?$/i.test(object.kind) && !groupOf(object).includes('.')) {
    const node = Field.of(manifest);
    into.nodes.push(object.kind === 'Node' ? readNodeObject(node) : node.at('kind').expected('Node'));
  } else if (isProvisioner(manifest)) {
    into.provisioners.push(manifest);
  } else if (UNREAD_POOL_KINDS.includes(`${groupOf(object)}/${object.kind}`)) {
    into.assumptions.add(`The inventory's ${object.kind} objects are not read: only the nodes that it lists or declares count.`);
  } else if (object.kind !== 'Secret') {
    refuseSlips(manifest);
    into.objects.push(manifest);
  }
}

/** What a person wrote is held to the API as strictly as a manifest, so that a misspelt kind or field is not skipped. */
function refuseSlips(manifest: Manifest): void {
  if (!isFromCluster(manifest)) {
    validateShapes([manifest]);
  }
}

/** A pod that no cluster has seen, and that names no node, is a static pod's manifest. */
function readPod(manifest: Manifest, into: Declarations): void {
  refuseSlips(manifest);
  if (valueAt(manifest.object, ['spec', 'nodeName']) !== undefined || isFromCluster(manifest)) {
    into.objects.push(manifest);
    return;
  }
  const source = Field.of(manifest);
  const metadata = { ...manifest.object.metadata, name: readName(source.at('metadata', 'name')) };
  into.pods.push({ source, isStatic: true, metadata, spec: source.at('spec').mapping() });
}
