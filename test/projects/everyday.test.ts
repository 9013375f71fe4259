// What people do around a fix, on the real toolchains.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { connect, open } from '../support/calls.ts';
import { changesOf } from '../support/results.ts';
import { outputOfCheck } from '../support/tasks.ts';
import { treeOf } from '../support/trees.ts';
import { linkPrograms, needsToolchain } from './programs.ts';
import { checkOut, openProject, PRINTED } from './project.ts';
import { cargo } from './samples/cargo.ts';
import { make } from './samples/make.ts';
import { pytest } from './samples/pytest.ts';
import { uv } from './samples/uv.ts';
import { vitest } from './samples/vitest.ts';

const SERVE = `import http.server, subprocess, threading, urllib.request
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(204)
        self.end_headers()
server = http.server.HTTPServer(("127.0.0.1", 0), Page)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/"
print("python", urllib.request.urlopen(url).status, flush=True)
subprocess.run(["curl", "-s", "-w", "curl %{http_code}\\n", url])
subprocess.run(["node24", "-e", f"fetch('{url}').then((r) => console.log('node', r.status))"])
`;

const writing = ({ file }, text) => `cat > ${file} <<'END'\n${text}END`;
const running = (argv) => ({ shell: argv.join(' '), args: { yield_time_ms: 30_000 } });

for (const codex of CODEX_VERSIONS) {
  const programs = ['python3', 'curl', 'node24'];
  test(
    `on the ${codex} Codex, a check's own server answers its clients`,
    needsToolchain(...programs),
    async (t) => {
      const { w, delegate } = await open(t, { codex, files: { 'serve.py': SERVE } });
      linkPrograms(w, programs);
      const task = await delegate([], { checks: [['python3', 'serve.py']] });
      assert.deepEqual(outputOfCheck(w, task).match(/^(python|curl|node) \d+$/gm), [
        'python 204',
        'curl 204',
        'node 204',
      ]);
    },
  );
}

for (const project of [vitest, cargo, make]) {
  test(
    `${project.name}: a wrong fix is repaired in the second round`,
    needsToolchain(...project.programs),
    async (t) => {
      const w = await openProject(t, project);
      const { delegate, settle } = await connect(w);
      for (const isolate of [false, true]) {
        const steps = [
          writing(project, project.wrong),
          { say: 'Fixed?' },
          writing(project, project.right),
        ];
        const task = await delegate(steps, {
          writablePaths: [project.source],
          checks: [project.check],
          repairRounds: 1,
          isolate,
        });
        assert.equal(task.status, 'completed', JSON.stringify(task));
        assert.equal(task.repairs, 1);
        assert.match(w.codexModel.requests.at(-1).userTexts.at(-1), PRINTED.wrong);
        assert.deepEqual(changesOf(task), [`modified ${project.file}`]);
        await settle(task, isolate ? 'discard' : 'undo');
      }
    },
  );
}

for (const [project, isolate] of [
  [pytest, false],
  [uv, false],
  [uv, true],
  [vitest, true],
  [cargo, true],
]) {
  const where = isolate ? 'isolated' : 'in place';
  test(
    `${project.name}: a read-only agent runs the tests, ${where}`,
    needsToolchain(...project.programs),
    async (t) => {
      const w = await openProject(t, project);
      const before = treeOf(w.project);
      const { delegate, lastOutput } = await connect(w);
      const task = await delegate(running(project.check), { isolate });
      assert.match(lastOutput(), PRINTED.bug);
      assert.doesNotMatch(lastOutput(), /read-only file|PytestCacheWarning/i);
      assert.deepEqual(changesOf(task), []);
      assert.deepEqual(treeOf(w.project), before);
    },
  );
}

test(
  'an active environment, in the project or outside, imports the worktree',
  needsToolchain('python3'),
  async (t) => {
    const w = await openProject(t, pytest);
    await checkOut(w, pytest, pytest.wrong);
    // A copy's scripts still name the first environment, so only its interpreter is used.
    await w.run('cp', ['-a', '.venv', `${w.home}/env`]);
    for (const [folder, check] of [
      [w.path('.venv'), ['pytest']],
      [`${w.home}/env`, ['python', '-m', 'pytest']],
    ]) {
      const { delegate } = await connect(w, {
        env: { VIRTUAL_ENV: folder, PATH: `${folder}/bin:${w.env.PATH}` },
      });
      const task = await delegate(writing(pytest, pytest.right), {
        writablePaths: ['src'],
        checks: [check],
        isolate: true,
      });
      assert.equal(task.status, 'completed', JSON.stringify(task));
    }
  },
);

test(
  'an environment outside the project that is not active tests the worktree, or the hiding is named',
  needsToolchain('python3'),
  async (t) => {
    const w = await openProject(t, pytest);
    await checkOut(w, pytest, pytest.right);
    await w.run('cp', ['-a', '.venv', `${w.home}/env`]);
    const { delegate } = await connect(w);
    const python = `${w.home}/env/bin/python`;
    const run = (step, check, repairRounds = 0) =>
      delegate(step, { writablePaths: ['src'], checks: [check], isolate: true, repairRounds });
    const harmless = `echo "# A comment." >> ${pytest.file}`;
    const shadowing = 'mkdir src/shop/total; echo "not valid Python" > src/shop/total/__init__.py';

    const right = await run(harmless, [python, '-m', 'pytest']);
    assert.equal(right.status, 'completed', JSON.stringify(right));
    const wrong = await run(shadowing, [python, '-m', 'pytest']);
    assert.match(wrong.checks[0].output, /SyntaxError/);

    // Behind a shell, the bridge cannot tell which environment it is.
    const behindShell = ['sh', '-c', `${python} -c "from shop import total"`];
    for (const step of [harmless, shadowing]) {
      const task = await run(step, behindShell, 1);
      assert.match(task.failure.message, /src\/shop in the user's own folder, which is hidden/);
      assert.equal(task.repairs, 1);
    }
  },
);
