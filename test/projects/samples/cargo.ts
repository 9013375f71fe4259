import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../mirror.ts';
import { BODIES, mustRun, type Project } from '../project.ts';

/** Where Debian's librust-itoa-dev puts the crate. */
const CRATES = '/usr/share/cargo/registry';

const total = (body) => `pub fn total(price: u32, count: u32) -> String {
    itoa::Buffer::new().format(${body}).to_owned()
}
`;

const MANIFEST = `[package]
name = "shop"
version = "1.0.0"
edition = "2021"

[dependencies]
itoa = "1"
`;

const TEST = `#[test]
fn total() {
    assert_eq!(shop::total(617, 2), "1234");
}
`;

const userConfig = (url) => `[source.crates-io]
replace-with = "mirror"

[source.mirror]
registry = "sparse+${url}/index/"
`;

async function publishItoa(w, mirror) {
  const folder = readdirSync(CRATES).find((name) => name.startsWith('itoa-1.'));
  const vers = folder.slice('itoa-'.length);
  const crate = w.write(mirror.path('crates', 'itoa', vers, 'download'), '');
  await mustRun(w, ['tar', '-czf', crate, '-C', CRATES, folder]);
  const entry = { name: 'itoa', vers, deps: [], features: {}, cksum: digestOf(crate, 'sha256') };
  w.write(mirror.path('index/it/oa/itoa'), JSON.stringify(entry));
  w.write(mirror.path('index/config.json'), JSON.stringify({ dl: `${mirror.url}/crates` }));
}

export const cargo: Project = {
  name: 'cargo',
  programs: ['cargo', 'rustc', 'rustdoc', 'cc', 'tar'],
  files: {
    '.gitignore': '/target\n',
    'Cargo.toml': MANIFEST,
    'src/lib.rs': total(BODIES.bug),
    'tests/total.rs': TEST,
  },
  async build(w, mirror) {
    await publishItoa(w, mirror);
    w.write(join(w.home, '.cargo/config.toml'), userConfig(mirror.url));
    await mustRun(w, ['cargo', 'build']);
  },
  caches: ['.cargo/registry'],
  source: 'src',
  file: 'src/lib.rs',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  invalid: 'this is not Rust\n',
  syntaxError: /error: expected one of/,
  check: ['cargo', 'test'],
};
