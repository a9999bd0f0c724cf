import { createServer } from 'node:http';

/**
 * A model's endpoint on 127.0.0.1. `answer(request, body, response)` returns false for a request that is not a model
 * call; those, and whatever a client sends through the proxy variables, are refused and listed in `stray`.
 */
export async function loopback(answer) {
  const stray = [];
  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray());
    if ((await answer(request, raw, response)) !== false) return;
    stray.push(`${request.method} ${request.url}`);
    response.writeHead(request.headers.upgrade ? 426 : 404).end('{}');
  });
  server.on('connect', (request, socket) => {
    stray.push(`CONNECT ${request.url}`);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, stray, close };
}

export function sendJson(response, status, value) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** Server-sent events. One with a `type` is named after it. */
export function sendEvents(response, events) {
  const frame = (event) =>
    `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(frame).join(''));
}

/**
 * One step answers one request: a string ends the turn, `{ name, input }` calls a tool, `{ status, error }` fails, and a
 * function of the request returns any of those. `steps` may be one such function. When they run out, the model says "done".
 */
export async function stepFor(steps, body, index) {
  const step = typeof steps === 'function' ? steps : steps[index];
  return (typeof step === 'function' ? await step(body, index) : step) ?? 'done';
}
