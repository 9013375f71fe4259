// All that a server does not need in order to list its tools. The build keeps it unparsed until it is first imported,
// with its own copy of the modules below it, so only plain data may cross this border.
export { releaseKeptProcess } from '../agents/codex/mcp-server.ts';
export { callTool } from '../tools/dispatch.ts';
export { runCommandLine } from './cli.ts';
