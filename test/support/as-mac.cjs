// A preload under which the bridge, and no other program, takes the branches of its code for macOS.
// PS_FAILS is how often ps cannot start at first. CALL_LOG gets a line for each start of ps, and each flush.
if (/server\.mjs$/.test(process.argv[1] ?? '')) {
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  const children = require('node:child_process');
  const fs = require('node:fs');
  const { spawnSync } = children;
  const { fsyncSync } = fs;
  const { PS_FAILS, CALL_LOG } = process.env;
  const note = (what) => CALL_LOG && fs.appendFileSync(CALL_LOG, `${what}\n`);
  let failures = Number(PS_FAILS ?? 0);
  children.spawnSync = (file, ...rest) => {
    if (file !== '/bin/ps') return spawnSync(file, ...rest);
    note('ps');
    return spawnSync(failures-- > 0 ? '/nonexistent/ps' : file, ...rest);
  };
  fs.fsyncSync = (file) => {
    note('flush');
    fsyncSync(file);
  };
  require('node:module').syncBuiltinESMExports();
}
