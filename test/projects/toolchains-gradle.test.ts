// Each run of Gradle takes many seconds, so it has fewer cases than the other toolchains.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectInProcess } from '../support/in-process.ts';
import { assertCompleted, assertFails } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { createWorld } from '../support/world.ts';
import { startMirror } from './mirror.ts';
import { linkPrograms, needsToolchain } from './programs.ts';
import { shell } from './project.ts';
import { maven, REPOSITORY } from './samples/maven.ts';

const PROGRAMS = ['gradle', 'java', 'javac'];
const JAVA_OPTIONS = '-XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:+UseSerialGC';

const script = (url) => `plugins { id 'java' }
repositories { maven { url = '${url}/maven'; allowInsecureProtocol = true } }
dependencies { testImplementation "junit:junit:$junitVersion" }
`;

test(
  'Gradle needs no setting, in place with one folder granted, or isolated',
  needsToolchain(...PROGRAMS),
  async (t) => {
    const files = { ...maven.files, '.gitignore': 'build/\n.gradle/\n', 'settings.gradle': '' };
    const w = await createWorld(t, { files });
    linkPrograms(w, PROGRAMS);
    // Java takes its home from the account, which lies outside the world.
    w.env.JAVA_TOOL_OPTIONS = `-Duser.home=${w.home} ${JAVA_OPTIONS}`;
    const mirror = await startMirror(t, join(w.root, 'mirror'));
    mkdirSync(mirror.path());
    symlinkSync(REPOSITORY, mirror.path('maven'));
    w.write('build.gradle', script(mirror.url));
    w.write(join(w.home, '.gradle/gradle.properties'), 'junitVersion=4.13.2\n');
    assert.match(
      (await shell(w, ['gradle', '--no-daemon', 'test'])).output,
      /1 test completed, 1 failed/,
    );
    mirror.goOffline();
    const usersHome = treeOf(join(w.home, '.gradle'));

    const { delegate, settle } = connectInProcess(t, w);
    const contract = { writablePaths: ['src'], checks: [['gradle', 'test']] };
    const writing = (text) => (root) => w.write(join(root, maven.file), text);
    const fixed = await delegate(writing(maven.right), contract);
    assertCompleted(fixed);
    await settle(fixed, 'undo');
    const unfixed = await delegate([], { ...contract, isolate: true });
    assertFails(unfixed, 'check_failed', /gradle test \(exit code 1\)/);
    assert.match(unfixed.checks[0].output, /1 test completed, 1 failed/);
    assert.deepEqual(treeOf(join(w.home, '.gradle')), usersHome);
  },
);
