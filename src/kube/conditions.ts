import type { Condition } from '../api/conditions.ts';
import { isMap, valueAt } from '../api/objects.ts';

/** The conditions of any object. Those of other projects' kinds may lack fields that `Condition` requires. */
export function conditionsOf(object: object | undefined): Condition[] {
  const conditions = valueAt(object, ['status', 'conditions']);
  return Array.isArray(conditions) ? (conditions.filter(isMap) as Condition[]) : [];
}

export function conditionOf(object: object | undefined, type = 'Ready'): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

export const isTrue = (object: object, type: string): boolean => conditionOf(object, type)?.status === 'True';
