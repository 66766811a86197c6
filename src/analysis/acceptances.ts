import { newFinding } from './finding';
import { Acceptance } from './options';
import { Finding, Severity } from './report';
import { RULES } from './rules';
import { InputError, Manifest, SourceLocation } from '../input';
import { groupBy } from '../kubernetes/collections';
import { idOf } from '../kubernetes/objects';
import { likelyIntent } from '../kubernetes/spelling';
import { Workload } from '../workloads/workload';

const ANNOTATION_PREFIX = 'cdk8s-placement/accept-';

interface Entry extends Acceptance {
  readonly locate: () => SourceLocation;
  used?: boolean;
}

/** The findings that the user lets pass, from options and from annotations. */
export class Acceptances {
  private readonly entries: ReadonlyMap<string, Entry[]>;
  /** An annotation on an object that makes several sets of pods covers them all. */
  private readonly objectIds: ReadonlyMap<string, string>;

  public constructor(given: readonly Acceptance[], manifests: readonly Manifest[], workloads: readonly Workload[]) {
    const entries = [...given.map((acceptance): Entry => ({ ...acceptance, locate: () => ({}) })), ...manifests.flatMap(annotatedOn)];
    for (const { rule, workload, reason, locate } of entries) {
      if (!reason?.trim()) {
        throw new InputError(`the acceptance of ${rule} on ${workload} gives no reason; say why it is acceptable`, locate());
      }
    }
    this.entries = groupBy(entries, ({ rule, workload }) => `${rule} ${workload}`);
    this.objectIds = new Map(entries.length === 0 ? [] : workloads.map(({ id, manifest }) => [id, idOf(manifest.object)]));
  }

  public reasonFor(rule: string, workload: string, scenario = ''): string | undefined {
    if (this.entries.size === 0) {
      return undefined;
    }
    const matching = [workload, this.objectIds.get(workload)]
      .flatMap((id) => this.entries.get(`${rule} ${id}`) ?? [])
      .filter((entry) => (entry.scenario ?? scenario) === scenario);
    matching.forEach((entry) => {
      entry.used = true;
    });
    return matching[0]?.reason;
  }

  /** While the first deployment fails, no what-if is played, so only a misspelt rule is known to match nothing. */
  public unused(everythingWasPlayed: boolean): Finding[] {
    return [...this.entries.values()]
      .flat()
      .filter(({ used, rule }) => !used && (everythingWasPlayed || !Object.hasOwn(RULES, rule)))
      .map(({ rule, workload, locate }) => {
        const meant = Object.hasOwn(RULES, rule) ? undefined : likelyIntent(rule, Object.keys(RULES));
        return newFinding('unused-acceptance', Severity.WARNING, workload, `the acceptance of ${rule} matches no finding`, {
          explanation: [meant ? `There is no such rule. Did you mean ${meant}?` : RULES['unused-acceptance'].description],
          location: locate(),
        });
      });
  }
}

function annotatedOn(manifest: Manifest): Entry[] {
  const { annotations } = manifest.object.metadata ?? {};
  return annotations === undefined
    ? []
    : Object.entries(annotations)
      .filter(([key]) => key.startsWith(ANNOTATION_PREFIX))
      .map(([key, reason]) => ({
        rule: key.slice(ANNOTATION_PREFIX.length),
        workload: idOf(manifest.object),
        reason: String(reason),
        locate: () => manifest.locate(['metadata', 'annotations', key]),
      }));
}
