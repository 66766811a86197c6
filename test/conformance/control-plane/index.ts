export { ApiError } from './api-client';
export { schedulerSeesNodes } from './barrier';
export { ControlPlane } from './control-plane';
export { deploy, rollOut } from './deploy';
export { type LiveObject, type LivePod, messageOf } from './live-objects';
export { type RaceResult, race } from './race';
export { binary } from './sandbox';
export { settle } from './settle';
