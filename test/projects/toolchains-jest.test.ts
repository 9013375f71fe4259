import { testProject } from './fix.ts';
import { jest } from './samples/jest.ts';

testProject(jest);
