/** Finds the labels in a template's object that the API server would refuse. */

import { fieldAt } from '../api/field-path.ts';
import { labelProblem } from '../api/label-syntax.ts';
import { isMap, type JsonMap } from '../api/objects.ts';
import { clip } from '../api/problems.ts';
import { podTemplatePathOf } from '../kube/pod-template.ts';
import type { TemplateObject } from './shared-template.ts';

function labelPathsOf(object: JsonMap): string[][] {
  const pod = podTemplatePathOf(object);
  const own = [['metadata', 'labels']];
  if (object.apiVersion === 'v1' && object.kind === 'Service') return [...own, ['spec', 'selector']];
  if (object.apiVersion === 'v1' && object.kind === 'Pod') return [...own, ['spec', 'nodeSelector']];
  if (!pod) return own;
  return [
    ...own,
    ['spec', 'selector', 'matchLabels'],
    ['spec', 'jobTemplate', 'metadata', 'labels'],
    [...pod, 'metadata', 'labels'],
    [...pod, 'spec', 'nodeSelector'],
  ];
}

/** A time has colons unless a filter formats it. The value of any other placeholder is not known, so it passes. */
const withSamples = (text: string): string =>
  text.replace(/\$\{\s*run\.\w+Time\s*\}/g, '2027-03-01T09:00:00Z').replace(/\$\{[^{}]*\}/g, 'x');

export function labelFaults({ field, object }: TemplateObject): { field: string; problem: string }[] {
  return labelPathsOf(object).flatMap((path) => {
    const labels = fieldAt(object, path);
    return Object.entries(isMap(labels) ? labels : {}).flatMap(([key, value]) => {
      const problem = labelProblem(withSamples(key), typeof value === 'string' ? withSamples(value) : '');
      return problem ? { field: `${field}.${path.join('.')}.${clip(key, 100)}`, problem } : [];
    });
  });
}
