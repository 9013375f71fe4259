// A package registry on loopback, so that each tool fills its cache as it does for a user.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

export const digestOf = (file, algorithm, encoding = 'hex') =>
  createHash(algorithm).update(readFileSync(file)).digest(encoding);

/** A file's bytes, or a folder as a page of links, which is what pip and uv ask for. */
function answer(path, response) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return response.writeHead(404).end();
  if (stats.isFile()) return response.end(readFileSync(path));
  const links = readdirSync(path).map((name) => `<a href="${name}">${name}</a>`);
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(`<!DOCTYPE html>\n${links.join('\n')}`);
}

/** Serves `folder`. After `goOffline` it keeps its port, but drops every request. */
export async function startMirror(t, folder) {
  let isOnline = true;
  const server = createServer((request, response) => {
    if (!isOnline) return request.socket.destroy();
    answer(join(folder, new URL(request.url, 'http://127.0.0.1').pathname), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    path: (...parts) => join(folder, ...parts),
    goOffline() {
      isOnline = false;
    },
  };
}
