import type { Preset } from './preset.ts';

export const nextjs: Preset = {
  id: 'nextjs',
  label: 'Next.js',
  ecosystem: 'node',
  signals: [{ dependencies: ['next'] }],
  profile: {
    keep: 'auth, data access, caching decisions',
    handOff: 'components, styles, tests',
    look: 'load the changed route directly and by a link; check the console for hydration errors',
    risks: [
      "The server and client boundary: a client file's imports and props reach the browser",
      'Server actions and route handlers are public: check authorisation inside each',
      '`NEXT_PUBLIC_` values are built into the bundle for anyone to read',
      'Caching: per-user data can leak, and a write without revalidation shows stale pages',
    ],
    blockers: ['An action or handler with no authorisation of its own', 'A secret in client code or props'],
    manualGates: ['Deploying', 'Changing production variables'],
  },
  checklist: {
    paths: ['**/*.{ts,tsx,js,jsx}', 'next.config.*'],
    items: [
      "All that a `'use client'` file imports is sent to the browser. Put the boundary as low in the tree as it can go, and keep database and secret access in server-only modules.",
      'Props passed to a client component, and page props, are readable in the response. Pass the fields that it shows, not the whole record.',
      'Each server action, route handler and API route is a public endpoint. Inside it, check the session, check that the record belongs to the caller, and validate the input. Middleware, a layout or a hidden button is not that check.',
      '`NEXT_PUBLIC_` variables are written into the bundle at build time. Never add the prefix to a secret to cure an undefined value.',
      'Caching defaults differ between major versions: check the installed one. Never cache per-user data under a shared key. After a write, revalidate each path or tag that shows it.',
      '`redirect()` and `notFound()` work by throwing, so call them outside `try`. Redirect only to local paths taken from input.',
      'The first client render must equal the server render: read `window`, storage, the clock and random values in an effect.',
      'The dev server hides prerendering errors and caches differently. Judge routing and caching changes on a production build.',
    ],
  },
  secretFiles: ['.dev.vars', '.sentryclirc'],
  publishCommands: ['vercel deploy', 'vercel --prod', 'vercel promote', 'netlify deploy', 'wrangler deploy'],
};
