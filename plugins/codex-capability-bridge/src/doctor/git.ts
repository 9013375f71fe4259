import { type Diagnosis, diagnose, ok } from '../agents/diagnosis.ts';
import { toBridgeError } from '../base/errors.ts';
import { gitVersion } from '../workspace/git.ts';
import { tooOld } from '../workspace/git-faults.ts';
import { RepositoryLookup } from '../workspace/repository-lookup.ts';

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
