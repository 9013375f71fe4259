// pip and setuptools: an editable install in a .venv that the project's .gitignore names.
import { join } from 'node:path';
import { mustRun, type Project } from '../project.ts';
import { FIXES, publishWheels, SOURCES } from './python.ts';

const PYPROJECT = `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "shop"
version = "1.0.0"

[project.optional-dependencies]
test = ["pytest"]

[tool.pytest.ini_options]
testpaths = ["tests"]
filterwarnings = ["error"]
`;

export const pytest: Project = {
  name: 'pytest',
  programs: ['python3'],
  files: {
    ...SOURCES,
    '.gitignore': '__pycache__/\n*.egg-info/\n.pytest_cache/\n.venv/\nbuild/\n.env\n',
    'pyproject.toml': PYPROJECT,
  },
  async build(w, mirror) {
    const index = await publishWheels(w, mirror);
    w.write(join(w.home, '.config/pip/pip.conf'), `[global]\nindex-url = ${index}\n`);
    await mustRun(w, ['python3', '-m', 'venv', '.venv']);
    // The machine's /etc/pip.conf could name a second index.
    const env = { PIP_CONFIG_FILE: '/dev/null', PIP_INDEX_URL: index };
    await mustRun(w, ['.venv/bin/pip', 'install', '--editable', '.[test]'], { env });
  },
  caches: [],
  ...FIXES,
  check: ['.venv/bin/pytest'],
};
