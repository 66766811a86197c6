import { integer, labelKey, labelValue, labelValueFault, labels, oneOf, reference, text } from './scalars';
import { Fault, fault, listOf, struct } from './shape';
import { NODE_NAME_FIELD } from '../../kubernetes/selectors';
import { NodeSelector, Requirement } from '../../kubernetes/types';

const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];
const required = ['key', 'operator'];

function* valuesSuitOperator({ operator, values = [] }: Requirement): Iterable<Fault> {
  if (operator.endsWith('In') && values.length === 0) {
    yield fault(`${operator} needs at least one value; to test only for the key, use Exists or DoesNotExist`, 'values');
  } else if (operator.includes('Exist') && values.length > 0) {
    yield fault(`${operator} takes no values; did you mean operator ${operator === 'Exists' ? 'In' : 'NotIn'}?`, 'values');
  } else if ((operator === 'Gt' || operator === 'Lt') && values.length !== 1) {
    yield fault(`${operator} needs exactly one value`, 'values');
  }
}

function* namesOneNode({ values = [] }: Requirement): Iterable<Fault> {
  if (values.length !== 1) {
    yield fault('matchFields needs exactly one node name; give each node a term of its own', 'values');
  }
}

function* hasUsableTerms({ nodeSelectorTerms }: NodeSelector): Iterable<Fault> {
  if (nodeSelectorTerms.length === 0) {
    yield fault('needs at least one term', 'nodeSelectorTerms');
  }
  for (const [term, { matchExpressions = [] }] of nodeSelectorTerms.entries()) {
    for (const [expression, { operator, values = [] }] of matchExpressions.entries()) {
      const cause = operator.endsWith('In') ? values.map(labelValueFault).find(Boolean) : undefined;
      if (cause) {
        yield fault(cause, 'nodeSelectorTerms', term, 'matchExpressions', expression, 'values');
      }
    }
  }
}

export const labelSelector = struct({
  matchLabels: labels,
  matchExpressions: listOf(struct(
    { key: labelKey, operator: oneOf(...SET_OPERATORS), values: listOf(labelValue) },
    { required, rule: valuesSuitOperator },
  )),
});

export const nodeSelectorTerm = struct({
  matchExpressions: listOf(struct(
    { key: labelKey, operator: oneOf(...SET_OPERATORS, 'Gt', 'Lt'), values: listOf(text) },
    { required, rule: valuesSuitOperator },
  )),
  matchFields: listOf(struct(
    { key: oneOf(NODE_NAME_FIELD), operator: oneOf('In', 'NotIn'), values: listOf(reference) },
    { required, rule: namesOneNode },
  )),
});

export const nodeSelector = struct({ nodeSelectorTerms: listOf(nodeSelectorTerm) }, { required: ['nodeSelectorTerms'], rule: hasUsableTerms });

export const weight = integer(1, 100);
