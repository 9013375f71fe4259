// All that is served with no secret. Of the user's, it holds only where the bridge is installed.

import { findCommand } from '../base/executables.ts';
import { SERVER_PATH } from '../base/product.ts';
import { commandLine } from '../base/shell-line.ts';

// The build adds these three to the bundle, from client/. The first two are never called here.
declare function pageClient(): void;
declare function pageServiceWorker(): void;
declare function pageStyle(): string;

export interface Content {
  type: string;
  body: string | Buffer;
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  'trusted-types service-worker',
];

export const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const SHELL = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Codex bridge</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/style.css">
<script type="module" src="/client.js"></script>
<noscript>This page needs JavaScript.</noscript>
</html>
`;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<path fill="#4a6fdc" d="M0 3h16v10h-3.5v-1a4.5 4.5 0 0 0-9 0v1H0z"/>
</svg>
`;

/** What opens the page on this machine. The plugin alone puts no command on PATH. */
function openCommand(): string {
  return findCommand('codex-bridge', process.env)
    ? 'codex-bridge ui'
    : commandLine(['node', SERVER_PATH, 'ui']);
}

function text(type: string, body: string): Content {
  return { type: `${type}; charset=utf-8`, body };
}

export function assetAt(path: string | undefined): Content | undefined {
  switch (path) {
    case '/':
      return text('text/html', SHELL);
    case '/icon.svg':
      return text('image/svg+xml', ICON);
    case '/style.css':
      return text('text/css', pageStyle());
    case '/client.js':
      return text('text/javascript', `(${pageClient})(${JSON.stringify(openCommand())});`);
    case '/service-worker.js':
      return text('text/javascript', `(${pageServiceWorker})(${JSON.stringify(openCommand())});`);
    default:
      return undefined;
  }
}
