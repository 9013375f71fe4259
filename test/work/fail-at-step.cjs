// Preloaded into the bridge. Stops it before its n-th rename or removal: by SIGKILL, or with an error in FAIL_IN.
const fs = require('node:fs');

const { FAIL_AT, FAIL_IN = '' } = process.env;
let count = 0;
for (const name of ['renameSync', 'unlinkSync', 'rmdirSync']) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    const isStep =
      typeof path === 'string' &&
      path.startsWith(FAIL_IN) &&
      !path.includes('/claims/') &&
      fs.lstatSync(path, { throwIfNoEntry: false });
    if (isStep && ++count === Number(FAIL_AT)) {
      if (!FAIL_IN) process.kill(process.pid, 'SIGKILL');
      throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO' });
    }
    return original(path, ...rest);
  };
}
require('node:module').syncBuiltinESMExports();
