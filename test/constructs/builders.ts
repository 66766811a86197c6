import { ApiObject, App, Chart, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { loadAll } from 'js-yaml';

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const INFRA = 'node-role.kubernetes.io/infra';
export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

export function newChart(namespace?: string): { app: App; chart: Chart } {
  const app = Testing.app();
  return { app, chart: new Chart(app, 'chart', { namespace, disableResourceNameHashes: true }) };
}

export function template(name: string, spec: object = {}, labels: object = { app: name }) {
  const containers = [{ name: 'main', image: 'example.com/app:1', resources: { requests: { cpu: '100m', memory: '64Mi' } } }];
  return { metadata: { labels }, spec: { containers, ...spec } };
}

export function resource(scope: Construct, apiVersion: string, kind: string, name: string, fields: any = {}): ApiObject {
  return new ApiObject(scope, `${name}-${kind.toLowerCase()}`, { apiVersion, kind, ...fields, metadata: { name, ...fields.metadata } });
}

export function deployment(scope: Construct, name: string, { pod = {}, labels = { app: name }, ...spec }: any = {}): ApiObject {
  return resource(scope, 'apps/v1', 'Deployment', name, {
    spec: { replicas: 3, selector: { matchLabels: labels }, template: template(name, pod, labels), ...spec },
  });
}

export function plusDeployment(scope: Construct, name: string, props: kplus.DeploymentProps = {}): kplus.Deployment {
  const resources = { cpu: { request: kplus.Cpu.millis(100) } };
  return new kplus.Deployment(scope, name, { metadata: { name }, containers: [{ image: 'example.com/app:1', resources }], ...props });
}

/** A valid manifest of each built-in kind. */
export function builtInManifests(name: string): any[] {
  const of = (apiVersion: string, kind: string, spec: (app: string) => object) => {
    const app = `${name}-${kind.toLowerCase()}`;
    return { apiVersion, kind, metadata: { name: app, ...(kind === 'Pod' && { labels: { app } }) }, spec: spec(app) };
  };
  const controlled = (app: string) => ({ selector: { matchLabels: { app } }, template: template(app) });
  const job = (app: string) => ({ template: template(app, { restartPolicy: 'Never' }) });
  return [
    of('apps/v1', 'Deployment', controlled),
    of('apps/v1', 'ReplicaSet', controlled),
    of('apps/v1', 'StatefulSet', (app) => ({ ...controlled(app), serviceName: app })),
    of('apps/v1', 'DaemonSet', controlled),
    of('v1', 'ReplicationController', (app) => ({ selector: { app }, template: template(app) })),
    of('batch/v1', 'Job', job),
    of('batch/v1', 'CronJob', (app) => ({ schedule: '0 0 1 1 *', jobTemplate: { spec: job(app) } })),
    of('v1', 'Pod', (app) => template(app).spec),
  ];
}

export function podSpecIn({ spec }: any): any {
  return (spec.jobTemplate?.spec ?? spec).template?.spec ?? spec;
}

export function synthesized(app: App): any[] {
  return loadAll(app.synthYaml());
}

export function named(app: App, name: string): any {
  return synthesized(app).find(({ metadata }) => metadata.name === name);
}

export function podSpecOf(app: App, name: string): any {
  return podSpecIn(named(app, name));
}
