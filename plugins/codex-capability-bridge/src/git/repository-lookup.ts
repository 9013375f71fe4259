import { BridgeError, type Warning } from '../base/errors.ts';
import { Repository } from './repository.ts';

/** The repository around one folder. Git is asked once, however many steps want the answer. */
export class RepositoryLookup {
  private answer?: ReturnType<typeof Repository.find>;

  constructor(readonly folder: string) {}

  /** Undefined where there is none, or git cannot serve it. */
  async open(): Promise<Repository | undefined> {
    const found = await this.find();
    return found instanceof Repository ? found : undefined;
  }

  /** For work that needs a repository: throws where there is one that git cannot serve. */
  async openOrRefuse(): Promise<Repository | undefined> {
    const found = await this.find();
    if (found instanceof BridgeError) throw found;
    return found;
  }

  /** For work that can go on without the repository, as it can without git. */
  async warnings(): Promise<Warning[]> {
    const found = await this.find().catch(() => undefined);
    if (!(found instanceof BridgeError)) return [];
    const message = `${found.message} So the repository is taken as a plain folder.`;
    return [{ code: 'git_unusable', message, next: found.next }];
  }

  private find(): ReturnType<typeof Repository.find> {
    this.answer ??= Repository.find(this.folder);
    return this.answer;
  }
}
