import type { Preset } from './preset.ts';

export const fastify: Preset = {
  id: 'fastify',
  label: 'Fastify',
  ecosystem: 'node',
  signals: [{ dependencies: ['fastify', 'fastify-cli'] }],
  profile: {
    keep: 'auth hooks, plugin structure, API contracts',
    handOff: 'routes with an agreed schema, tests',
    look: 'call the changed route with valid, invalid and unauthenticated requests',
    risks: [
      "Plugin encapsulation: a route outside its auth hook's scope is public",
      'Authentication is not an ownership check: filter by the current user',
      'Schemas: without them, any input gets in and every field gets out',
      'Migrations: editing a shipped one splits the databases',
    ],
    blockers: ['A route outside its auth hook', 'Unvalidated input, or a response that leaks fields'],
    manualGates: ['Migrating a shared database', 'Deploying'],
  },
  checklist: {
    paths: ['**/*.{ts,js,mjs,cjs}', '**/*.sql'],
    items: [
      'A hook or decorator covers its own plugin and its children, not its siblings. For each new route, find the auth hook that covers it, and test a request without credentials.',
      'After authentication, check that the record belongs to the caller. Take the user id from the session or token, never from the request.',
      'Give the body, query and params a schema. Set `additionalProperties: false` on what is stored, or extra fields pass through.',
      'The response schema filters the output: a field missing from it is dropped silently, and with no schema every field is sent.',
      'A hook is either async or calls `done`, never both. In async code that calls `reply.send`, return the reply.',
      'Do not decorate the request with an object that all requests would share: set it in a hook. Release connections in `onClose`.',
      'Keep tokens, cookies and passwords out of logs and error replies. Widen CORS, `trustProxy` or the body limit only when asked.',
      'Test through `inject`, which needs no port, and close the instance afterwards. Add a new migration; never edit one that has shipped.',
    ],
  },
  migrations: true,
  secretFiles: ['secret-key'],
  publishCommands: ['fly deploy', 'flyctl deploy', 'railway up', 'serverless deploy', 'gcloud run deploy'],
};
