import { testProject } from './fix.ts';
import { maven } from './samples/maven.ts';

testProject(maven);
