import { testProject } from './fix.ts';
import { cargo } from './samples/cargo.ts';
import { go } from './samples/go.ts';
import { make } from './samples/make.ts';

testProject(cargo);
testProject(go);
testProject(make);
