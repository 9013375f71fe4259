import { testProject } from './fix.ts';
import { pnpm } from './samples/pnpm.ts';
import { vitest } from './samples/vitest.ts';

testProject(vitest);
testProject(pnpm);
