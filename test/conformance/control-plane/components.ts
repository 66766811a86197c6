// The command lines of etcd, kube-apiserver and kube-controller-manager.
import { generateKeyPairSync } from 'node:crypto';
import { Component, Sandbox, freePort } from './sandbox';

const CONTROLLERS = [
  'deployment', 'replicaset', 'replicationcontroller', 'statefulset', 'daemonset', 'job', 'disruption', 'resourcequota', 'persistentvolume-binder',
];

const ADMISSION_LEFT_OUT = [
  // These rely on controllers that do not run here.
  'ServiceAccount', 'TaintNodesByCondition', 'StorageObjectInUseProtection',
  // These have no bearing on placement.
  'PodSecurity', 'MutatingAdmissionWebhook', 'ValidatingAdmissionWebhook',
];

export const BINDER_PERIOD_MS = 500;

export async function startApiServer(sandbox: Sandbox, port: number, adminToken: string, rbac: boolean): Promise<Component[]> {
  const [client, peer] = (await Promise.all([freePort(), freePort()])).map((free) => `http://127.0.0.1:${free}`);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = sandbox.write('service-accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }).toString());
  const etcd = await sandbox.run('etcd', [
    `--data-dir=${sandbox.dir}/etcd`,
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    '--unsafe-no-fsync',
  ]);
  const apiServer = await sandbox.run('kube-apiserver', [
    `--etcd-servers=${client}`,
    `--cert-dir=${sandbox.dir}/certs`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=127.1.0.0/24',
    '--allow-privileged',
    '--enable-priority-and-fairness=false',
    '--event-ttl=2m',
    `--authorization-mode=${rbac ? 'RBAC' : 'AlwaysAllow'}`,
    `--token-auth-file=${sandbox.write('tokens.csv', `${adminToken},admin,1,system:masters\n`)}`,
    '--service-account-issuer=local',
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    `--disable-admission-plugins=${ADMISSION_LEFT_OUT}`,
  ]);
  return [etcd, apiServer];
}

export function startControllers(sandbox: Sandbox, kubeconfig: string): Promise<Component> {
  return sandbox.run('kube-controller-manager', [
    `--kubeconfig=${kubeconfig}`,
    `--controllers=${CONTROLLERS}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=5000',
    '--kube-api-burst=5000',
    `--pvclaimbinder-sync-period=${BINDER_PERIOD_MS}ms`,
  ]);
}

export function writeKubeconfig(sandbox: Sandbox, port: number, token: string): string {
  return sandbox.write('kubeconfig', JSON.stringify({
    'apiVersion': 'v1',
    'kind': 'Config',
    'current-context': 'local',
    'clusters': [{ name: 'local', cluster: { 'server': `https://127.0.0.1:${port}`, 'insecure-skip-tls-verify': true } }],
    'users': [{ name: 'local', user: { token } }],
    'contexts': [{ name: 'local', context: { cluster: 'local', user: 'local' } }],
  }));
}
