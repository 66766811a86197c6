import { ApiObject, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { callers } from './call-site';
import { Registry } from './registry';
import { Rendering } from './rendering';
import { hasLastWord, wrapMethod } from './wrapping';
import { KubeObject } from '../../kubernetes/types';

const SYNTHESIS = Symbol.for('cdk8s-placement.Synthesis');

type Validation = (rendering: Rendering) => string[];

/** One call of `app.synth()`, `app.synthYaml()` or `chart.toJson()`, during which the app does not change. */
interface Session {
  rendering?: Rendering;
  validated?: boolean;
  /** The app's first validation is over, and with it the adding of constructs. */
  isWritingCharts?: boolean;
  constructs?: readonly IConstruct[];
}

/** One walk of cdk8s over the app's validations. It makes 1 + (number of charts) in each synth, and only the first has a rendering. */
interface Pass {
  readonly rendering?: Rendering;
  readonly served: Set<IConstruct>;
}

function throwAny(faults: readonly string[]): void {
  if (faults.length > 0) {
    throw new Error(faults.join('\n'));
  }
}

/** Hooks our constructs into the synthesis of one app, so that each object is rendered, and each check is run, once a synth. */
export class Synthesis {
  public static of(construct: IConstruct): Synthesis {
    const root = construct.node.root as IConstruct & { [SYNTHESIS]?: Synthesis };
    if (!root[SYNTHESIS]) {
      Object.defineProperty(root, SYNTHESIS, { value: new Synthesis(root) });
    }
    return root[SYNTHESIS]!;
  }

  public readonly registry = new Registry();
  private readonly preparations: ((rendering: Rendering) => void)[] = [];
  private readonly ruleValidations: Validation[] = [];
  private session?: Session;
  private pass?: Pass;

  private constructor(private readonly root: IConstruct) {
    this.openSessionIn(root, 'synth');
    this.openSessionIn(root, 'synthYaml');
    this.listConstructsOnce();
    // The root is validated first, so this runs as each pass begins.
    root.node.addValidation({ validate: () => this.beginPass() });
  }

  /** Makes the objects under a construct apply their rules in `toJson`. Objects added later are hooked at synth. */
  public hook(construct: IConstruct): void {
    for (const child of construct.node.findAll()) {
      if (ApiObject.isApiObject(child)) {
        this.hookObject(child as ApiObject);
      } else if (Chart.isChart(child)) {
        this.openSessionIn(child, 'toJson');
      }
    }
  }

  /** False if the object's `toJson` is read-only. */
  public hookObject(object: ApiObject): boolean {
    return wrapMethod(object, 'toJson', () => this.output(object));
  }

  /** For a construct that adds objects which depend on the workloads. */
  public addPreparation(prepare: (rendering: Rendering) => void): void {
    this.preparations.push(prepare);
  }

  /** For a placement construct, whose faults also stop a report. */
  public addRuleValidation(construct: IConstruct, validate: Validation): void {
    this.ruleValidations.push(validate);
    this.addValidation(construct, validate);
  }

  public addValidation(construct: IConstruct, validate: Validation): void {
    this.pass = undefined;
    construct.node.addValidation({
      validate: () => {
        // Outside a pass, the user is calling `node.validate()`.
        const rendering = this.pass && !this.pass.served.has(construct) ? this.pass.rendering : this.render();
        this.pass?.served.add(construct);
        return rendering ? validate(rendering) : [];
      },
    });
  }

  /** The app as it is now. Throws if a rule cannot be applied. */
  public renderValid(): Rendering {
    const rendering = this.render();
    throwAny(this.ruleValidations.flatMap((validate) => validate(rendering)));
    return rendering;
  }

  private render(): Rendering {
    const rendering = new Rendering(this.root, this.registry);
    this.hook(this.root);
    this.preparations.forEach((prepare) => prepare(rendering));
    rendering.forgetTree();
    return rendering;
  }

  private openSessionIn(construct: IConstruct, method: string): void {
    wrapMethod(construct, method, (inner) => {
      const outer = this.session;
      this.session = outer ?? {};
      this.session.isWritingCharts = outer?.validated;
      try {
        return inner();
      } finally {
        this.session = outer;
      }
    });
  }

  /** cdk8s walks the whole app anew for each chart, which in a large app takes about as long as our rules do. */
  private listConstructsOnce(): void {
    wrapMethod(this.root.node, 'findAll', (inner, order) => {
      const { session } = this;
      return session?.isWritingCharts && order === undefined ? [...session.constructs ??= inner() as IConstruct[]] : inner();
    });
  }

  private beginPass(): string[] {
    const { session } = this;
    this.pass = { served: new Set() };
    if (session?.validated || this.isLaterPassOfUnwrappedSynth()) {
      return [];
    }
    // Others' validations may patch objects, and must do so before we render what synth will write.
    this.root.node.findAll().slice(1).forEach((construct) => construct.node.validate());
    this.pass = { served: new Set(), rendering: this.render() };
    if (session) {
      Object.assign(session, { validated: true, rendering: this.pass.rendering });
    }
    return [];
  }

  // jsii calls `synth` on the prototype, past our wrapper. Should the names ever differ, we only validate more often.
  private isLaterPassOfUnwrappedSynth(): boolean {
    const stack = callers(16);
    const app = this.root.constructor.name;
    return stack.some((name) => name.endsWith('._synthChart')) && stack.some((name) => name === `${app}.synth` || name === `${app}.synthYaml`);
  }

  private output(object: ApiObject): KubeObject {
    // A wrapper around ours may change the JSON in place, so it never gets a shared copy.
    const session = (hasLastWord(object) && this.session) || {};
    const { json, faults } = (session.rendering ??= new Rendering(this.root, this.registry)).placed(object);
    throwAny(faults.map(({ message }) => message));
    return json;
  }
}
