import { Recreate, RollingUpdate } from './deployment-controller';
import { OneForOne } from './one-for-one';
import { Reconciler, Simulation } from './simulation';
import { Update } from './update';

export function startRollout(simulation: Simulation, update: Update): void {
  const { controller, strategy } = update.workload.source;
  let reconciler: Reconciler;
  if (controller !== 'Deployment') {
    reconciler = new OneForOne(simulation, update);
  } else {
    reconciler = strategy?.type === 'Recreate' ? new Recreate(simulation, update) : new RollingUpdate(simulation, update);
  }
  simulation.journal.push(simulation.reconcilers, reconciler);
}
