/** The tests are of the page as it is now, and not as it was last built. */
export async function setup() {
  await import('../../src/dashboard/page/build.ts');
}
