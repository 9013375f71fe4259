// Lets Node 20 run TypeScript: node --import ./scripts/lib/typescript.mjs FILE.ts
import { register } from 'node:module';

register('./typescript-hooks.mjs', import.meta.url);
