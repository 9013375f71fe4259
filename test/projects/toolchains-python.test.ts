import { testProject } from './fix.ts';
import { pytest } from './samples/pytest.ts';
import { uv } from './samples/uv.ts';

testProject(pytest);
testProject(uv);
