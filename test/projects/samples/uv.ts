// Here .venv and .pytest_cache are ignored only by the .gitignore that each holds.
import { join } from 'node:path';
import { mustRun, type Project } from '../project.ts';
import { FIXES, publishWheels, SOURCES } from './python.ts';

const PYPROJECT = `[project]
name = "shop"
version = "1.0.0"
requires-python = ">=3.12"

[dependency-groups]
dev = ["pytest"]

[build-system]
requires = ["uv_build>=0.12,<0.13"]
build-backend = "uv_build"

[tool.uv]
# The mirror lacks what pytest needs on Windows.
environments = ["sys_platform != 'win32'"]
`;

export const uv: Project = {
  name: 'uv',
  programs: ['python3', 'uv'],
  files: { ...SOURCES, '.gitignore': '__pycache__/\ndist/\n', 'pyproject.toml': PYPROJECT },
  async build(w, mirror) {
    const index = await publishWheels(w, mirror);
    const settings = `python-downloads = "never"\n\n[[index]]\nurl = "${index}"\ndefault = true\n`;
    w.write(join(w.home, '.config/uv/uv.toml'), settings);
    await mustRun(w, ['uv', 'sync']);
  },
  caches: ['.cache/uv'],
  ...FIXES,
  check: ['uv', 'run', 'pytest'],
};
