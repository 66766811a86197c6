import { LONGEST_NAME } from './scalars';
import { Fault } from './shape';
import { InputError, Manifest, formatLocation } from '../../input';
import { formatPath, valueAt } from '../../kubernetes/objects';

const MOST_SHOWN = 20;

/** Gathers the faults of many objects, so that one run tells of them all. */
export class FaultList {
  private readonly shown = new Map<string, InputError>();
  private hasMore = false;

  public add(manifest: Manifest, faults: Iterable<Fault>): void {
    for (const { path, cause } of faults) {
      if (this.shown.size === MOST_SHOWN) {
        this.hasMore = true;
        return;
      }
      const location = manifest.locate(path);
      const sentence = `${describe(manifest)}: ${path.length > 0 ? `${formatPath(path)}: ` : ''}${cause}`;
      this.shown.set(`${formatLocation(location)} ${sentence}`, new InputError(sentence, location));
    }
  }

  public throwIfAny(): void {
    const [first, ...others] = this.shown.values();
    if (first) {
      first.message = [first.message, ...others.map(({ message }) => message), ...(this.hasMore ? ['… and more'] : [])].join('\n');
      throw first;
    }
  }
}

// The object's metadata may be the very fault.
function describe({ object }: Manifest): string {
  const name = valueAt(object, ['metadata', 'name']);
  return typeof name === 'string' ? `${object.kind} ${name.slice(0, LONGEST_NAME)}` : object.kind;
}
