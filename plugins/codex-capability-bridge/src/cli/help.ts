export const HELP = `codex-bridge: Claude Code and Codex hand each other tasks.

Usage:
  codex-bridge run TASK        Hand over a task. It is read-only without --write. "-" reads it from stdin.
      --write PATH             What it may write; "." is all. Repeatable, as are the next five.
      --scratch FOLDER         A build or cache folder, in place of the known ones.
      --check '["npm","test"]' A command that must pass afterwards, as JSON argv.
      --check-id NAME          A check named in config.json.
      --accept TEXT            An acceptance criterion for the agent.
      --image FILE             A reference image.
      --repair N               Send failed checks back up to N times (0 to 3).
      --isolate, --network     Work in a git worktree; allow the network.
      --capability ID          Use one of Codex's skills, such as imagegen. It may write unless --read-only.
      --output FILE            The file that a capability or a follow-up must make. "FOLDER/" takes a set of images.
      --size 512x512           The exact size of each image.
      --thread ID              Continue a thread. --read-only takes its grant away.
      --contract FILE          Read the tool's arguments, such as task or outputSchema, from a JSON file.
  codex-bridge review [PATH…]  Review the uncommitted work, or these paths.
      --base BRANCH, --commit REV, --plan FILE, --focus TEXT
    Both take --agent codex|claude, --cwd, --model, --effort, --timeout SECONDS, --background and --preview.
  codex-bridge search [QUERY]  Find Codex's skills and plugins. --keyword WORD, --limit N
  codex-bridge tasks           List this project's tasks.
  codex-bridge show ID         Show a task. --wait SECONDS, --diff
  codex-bridge cancel ID       Stop a task, and keep what it has done.
  codex-bridge apply ID        Merge isolated work into the folder, or bring work back. "discard ID" drops it.
  codex-bridge undo ID         Take back work that was done in place or applied. --whole-thread
    Both take PATH… after the ID, from the task's folder, to settle only those files.
  codex-bridge clean [ID…]     Show what the bridge's home holds. --yes frees caches and settled tasks,
                               or else all that is kept of the named tasks.
  codex-bridge doctor          Check the installation, at no usage. Also "status". --agent codex|claude
  codex-bridge setup, install, uninstall
                               Register the bridge in a host. See "codex-bridge setup --help".
  codex-bridge                 Serve MCP on stdio. --agents, --tools, --wait SECONDS|none, --config

  After any command: --json, --project-dir DIR, --help, --version

Exit codes: 0 done, 1 failed or unhealthy, 2 wrong input, 3 refused by policy, 4 agent missing or logged out,
5 busy or rate-limited, 124 timed out, 130 cancelled.`;

export const SEE_HELP = 'See "codex-bridge --help".';
