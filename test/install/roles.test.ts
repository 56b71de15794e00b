import { expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { type PolicyRule, userRoles } from '../../src/install/roles.ts';

const rolesThatName = (pattern) =>
  userRoles()
    .filter((role) =>
      (role.rules as PolicyRule[]).some(({ resources }) => resources.some((name) => pattern.test(name))),
    )
    .map(({ metadata }) => metadata.name);

test('no user role reaches a revision, and only the approver a subresource', () => {
  expect(rolesThatName(/environmentrevisions|\*/)).toEqual([]);
  expect(rolesThatName(/\//)).toEqual(['cronresource-optout-approver']);
});

test.each(KINDS.filter(({ kind }) => kind !== 'EnvironmentRevision'))(
  '$kind can be viewed, and edited if it is namespaced',
  ({ plural, namespaced }) => {
    const roles = rolesThatName(new RegExp(`^${plural}$`));
    expect(roles).toContain('cronresource-view');
    expect(roles.includes('cronresource-edit')).toBe(namespaced);
  },
);
