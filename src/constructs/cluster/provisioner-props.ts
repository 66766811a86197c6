import { Construct } from 'constructs';
import { NodeSetup } from './node-setup';
import { SourceLocation } from '../../input/location';
import { Field } from '../../inventory/field';
import { Placer, describePlacer } from '../core/placer';

/** A construct that is no placement, as errors name it. */
export function identityOf(construct: Construct, location: SourceLocation): Pick<Placer, 'node' | '_location'> {
  return { node: construct.node, _location: location, constructor: construct.constructor } as Pick<Placer, 'node' | '_location'>;
}

export function propsOf(construct: Construct, location: SourceLocation, props: unknown): Field {
  return Field.inCode(describePlacer(identityOf(construct, location)), props);
}

export function requireNodeSetup(props: Field): NodeSetup {
  const field = props.at('nodeSetup');
  return field.at('_labels').isSet ? field.value as NodeSetup : field.expected('a NodeSetup, such as the nodeSetup of a DedicatedNodePool');
}
