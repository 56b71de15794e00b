import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyMergePatch } from '../../src/kube/merge-patch.ts';
import { conditionOf, object, ref, World } from './world.ts';

const key = fc.constantFrom('a', 'b', 'constructor', '__proto__');
const map = (value, minKeys = 0) => fc.dictionary(key, value, { minKeys, maxKeys: 3, noNullPrototype: true });
const tree = (leaf, depth) => (depth === 0 ? leaf : fc.oneof(leaf, map(tree(leaf, depth - 1))));
const plain = fc.constantFrom(0, 1, '', false, [], [1]);
const items = fc.uniqueArray(fc.record({ name: key, c: tree(plain, 1) }), {
  selector: ({ name }) => name,
  maxLength: 2,
});
const value = fc.oneof(plain, items);
const text = fc.constantFrom('x', 'y');
const marks = (entry) => fc.record({ labels: map(entry, 1), annotations: map(entry, 1) }, { requiredKeys: [] });
const patch = fc.record({ metadata: marks(fc.option(text, { freq: 2 })), spec: map(tree(fc.option(value), 2)) });
const json = (anything) => JSON.parse(JSON.stringify(anything));

it('applies any two patches to any object, rests, and takes them back in either order', async () => {
  const property = fc.asyncProperty(
    ...[marks(text), map(tree(value, 2)), patch, patch, fc.boolean()],
    async (metadata, spec, first, second, reversed) => {
      const original = json(object('ScaledObject', 'queue', spec, metadata));
      const patches = { first: json(first), second: json(second) };
      const world = new World(original);
      const expectSpec = (...names) =>
        expect(world.get('queue', 'ScaledObject').spec).toEqual(
          names.reduce((result, name) => applyMergePatch(result, patches[name]), original).spec,
        );
      const order = Object.keys(patches);
      for (const name of order)
        await world.start(name, { targetRefs: [ref('ScaledObject', 'queue')], patch: patches[name] });
      expectSpec(...order);
      world.writes.length = 0;
      for (const name of order) expect(conditionOf(await world.sync(name)).reason).toBe('Applied');
      expect(world.writes).toEqual([]);
      if (reversed) order.reverse();
      await world.end(order[0]);
      expectSpec(order[1]);
      await world.end(order[1]);
      expect(world.get('queue', 'ScaledObject')).toEqual(original);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
