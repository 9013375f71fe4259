import { buffer } from 'node:stream/consumers';
import { decodeUserText } from '../base/files.ts';

/** What a command gets for the argument "-". */
export async function readStandardInput(): Promise<string> {
  return decodeUserText(await buffer(process.stdin), 'Standard input');
}
