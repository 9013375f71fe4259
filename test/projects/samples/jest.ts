import { BODIES, type Project } from '../project.ts';
import { installWithNpm, manifestsOf } from './npm.ts';

const total = (body) => `const { round } = require('cents');

exports.total = (price, count) => round(${body});
`;

const TEST = `const { total } = require('../src/total');

test('total', () => expect(total(617, 2)).toBe(1234));
`;

const CONFIG = 'module.exports = { coverageThreshold: { global: { lines: 100 } } };\n';

export const jest: Project = {
  name: 'jest',
  programs: ['npm', 'tar'],
  files: {
    ...manifestsOf('jest'),
    '.gitignore': 'node_modules/\ncoverage/\n.env\n',
    'jest.config.js': CONFIG,
    'src/total.js': total(BODIES.bug),
    'test/total.test.js': TEST,
  },
  build: (w, mirror) => installWithNpm(w, mirror, 'jest'),
  caches: ['.npm'],
  source: 'src',
  file: 'src/total.js',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  invalid: 'this is not JavaScript\n',
  syntaxError: /SyntaxError/,
  check: ['npm', 'test'],
};
