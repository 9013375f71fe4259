import { testProject } from './fix.ts';
import { jest } from './samples/jest.ts';
import { pnpm } from './samples/pnpm.ts';
import { vitest } from './samples/vitest.ts';

testProject(vitest);
testProject(jest);
testProject(pnpm);
