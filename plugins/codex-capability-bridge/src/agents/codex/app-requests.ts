import type { JsonObject } from '../../base/schema.ts';
import type { TurnControl } from '../agent.ts';
import { questionEvent } from '../steers.ts';

interface Asked {
  question: string;
  options?: { label: string }[] | null;
}

/** Answers what Codex asks during a turn over app-server. */
export class AppRequests {
  /** The paths of each patch, which the request for its approval lacks. */
  readonly patches = new Map<unknown, string[]>();

  constructor(
    private readonly control: TurnControl,
    /** Whether a command that is accepted still runs inside the sandbox. */
    private readonly isConfined: boolean,
  ) {}

  /** Undefined is "method not found", which lets the turn go on too. */
  async answer(method: string, params: JsonObject): Promise<unknown> {
    const { approve, emit } = this.control;
    const decline = (what: string): void => emit({ type: 'approval', what, isApproved: false });
    const decide = async (what: string): Promise<JsonObject> => ({
      decision: (await approve(what)) ? 'accept' : 'decline',
    });
    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const wantsMore = params.networkApprovalContext || params.additionalPermissions;
        if (this.isConfined && params.command && !wantsMore) return { decision: 'accept' };
        return decide(`run: ${params.command ?? params.reason}`);
      }
      case 'item/fileChange/requestApproval':
        return decide(
          `edit: ${(this.patches.get(params.itemId) ?? ['files outside the grant']).join(', ')}`,
        );
      case 'item/permissions/requestApproval': {
        const isApproved = await approve(
          `get more permissions: ${JSON.stringify(params.permissions)}`,
        );
        return { permissions: isApproved ? params.permissions : {}, scope: 'turn' };
      }
      case 'mcpServer/elicitation/request': {
        const what = `answer MCP server ${params.serverName}: ${params.message}`;
        const needsInput =
          params.url ||
          Object.keys((params.requestedSchema as JsonObject | undefined)?.properties ?? {}).length >
            0;
        if (needsInput) decline(what);
        return !needsInput && (await approve(what))
          ? { action: 'accept', content: {} }
          : { action: 'decline', content: null };
      }
      case 'item/tool/requestUserInput': {
        // This form would hold the turn. A steer answers it like any other question.
        const questions = params.questions as Asked[];
        decline(`ask the user: ${questions.map(({ question }) => question).join(' ')}`);
        for (const { question, options } of questions)
          emit(
            questionEvent(
              question,
              options?.map(({ label }) => label),
            ),
          );
        return { answers: {} };
      }
      default:
        return undefined;
    }
  }
}
