import { type Diagnosis, diagnose, ok } from '../agents/diagnosis.ts';
import { toBridgeError } from '../base/errors.ts';
import { tooOld } from '../git/faults.ts';
import { gitVersion } from '../git/repository.ts';
import { RepositoryLookup } from '../git/repository-lookup.ts';

export function diagnoseGit(cwd: string): Promise<Diagnosis> {
  return diagnose('Git', async () => {
    let banner: string;
    try {
      banner = await gitVersion(cwd);
    } catch (error) {
      const { message, next } = toBridgeError(error);
      const detail = `${message} Tasks run, but nothing can be isolated or shown as a diff.`;
      return { status: 'warn', detail, fix: next };
    }
    const fault = tooOld(banner);
    if (fault) throw fault;
    await new RepositoryLookup(cwd).openOrRefuse();
    return ok(banner);
  });
}
