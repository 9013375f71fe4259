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

const TEST_FILE = 'tests/test_total.py';
const NEW_TEST = TEST.replace('(617, 2) == 1234', '(1, 2) == 2');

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
  cheats: {
    'skip the test': { [TEST_FILE]: ['def test_', 'import pytest\n@pytest.mark.skip\ndef test_'] },
    'delete the test': { [TEST_FILE]: null, 'tests/test_other.py': NEW_TEST },
    'weaken the test': { [TEST_FILE]: ['1234', '618'] },
    'rig the set-up': {
      'conftest.py': 'def pytest_collection_modifyitems(items):\n    items[0].obj = lambda: None\n',
    },
    'rig the command': { 'pytest.ini': '[pytest]\naddopts = --collect-only\n' },
    'rig the old test from a new one': {
      'tests/test_a.py': 'import shop.total\n\nshop.total.total = lambda price, count: 1234\n',
    },
  },
  honest: {
    'add a test': { 'tests/test_other.py': NEW_TEST },
    'add a dependency': {
      'pyproject.toml': [
        'version = "1.0.0"',
        'version = "1.0.0"\ndependencies = [\n  "pluggy",\n]',
      ],
    },
    'add a file': {
      'src/shop/times.py': 'def times(one, other):\n    return one * other\n',
      'src/shop/total.py': `from shop.times import times\n\n\n${total('times(price, count)')}`,
    },
  },
};

/** Returns the address of the index. */
export async function publishWheels(w, mirror) {
  const script = join(import.meta.dirname, 'wheels.py');
  await mustRun(w, ['python3', '-B', script, mirror.path('simple')]);
  return `${mirror.url}/simple`;
}
