// What the Python samples share: a package in the src layout, its test, and pytest as a wheel.
import { join } from 'node:path';
import { BODIES, mustRun } from '../project.ts';

const total = (body) => `def total(price, count):
    return ${body}
`;

const TEST = `from shop.total import total


def test_total():
    assert total(617, 2) == 1234
`;

export const SOURCES = {
  'src/shop/__init__.py': '',
  'src/shop/total.py': total(BODIES.bug),
  'tests/test_total.py': TEST,
};

export const FIXES = {
  source: 'src',
  file: 'src/shop/total.py',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  // "this is not Python" alone would parse, as a comparison.
  invalid: 'this is not valid Python\n',
  syntaxError: /SyntaxError/,
};

/** Returns the address of the index. */
export async function publishWheels(w, mirror) {
  const script = join(import.meta.dirname, 'wheels.py');
  await mustRun(w, ['python3', '-B', script, mirror.path('simple')]);
  return `${mirror.url}/simple`;
}
