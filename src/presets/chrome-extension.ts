import type { Preset } from './preset.ts';

export const chromeExtension: Preset = {
  id: 'chrome-extension',
  label: 'Chrome extension',
  ecosystem: 'node',
  signals: [
    { dependencies: ['wxt', 'plasmo', '@crxjs/vite-plugin', 'vite-plugin-web-extension', 'web-ext'], dev: true },
    // A web app's manifest has no manifest_version, and an MCP bundle's is a string.
    {
      file: /(?<=^|\/)(?:manifests?\/[^/]+|(?:[\w-]+[.-])?manifest[^/]*)\.(?:json5?|[cm]?[jt]s|ya?ml)$/,
      holds: /\bmanifest_version["']?\s*:\s*[23]\b/,
    },
  ],
  profile: {
    keep: 'permissions, messaging, storage format',
    handOff: 'popup and options UI, selectors, tests',
    look: 'reload the unpacked extension and the tab; read the worker and page consoles',
    risks: [
      'Permissions and host access: a new warning disables the extension until users accept it',
      'The service worker stops when idle and loses its variables',
      "Messages from content scripts can carry a page's forged input",
      'Stored settings must still load after an update',
    ],
    blockers: ['A permission that the task did not call for', 'Remote code or an API key in the bundle'],
    manualGates: ['Adding a permission', 'Submitting to a store'],
  },
  checklist: {
    paths: ['**/*.{ts,tsx,js,jsx,mjs,vue,svelte,html}', '**/manifest*.json'],
    items: [
      'Ask for the narrowest permission and match pattern; prefer `activeTab` and optional permissions. A new permission warning disables the extension for each user until they accept it.',
      'Where a build generates the manifest, edit its source and not the output.',
      'A Manifest V3 service worker stops when idle. Keep state in extension storage, use alarms for long timers, and register listeners synchronously at the top level.',
      'Change a message in its sender and receiver together. A listener that calls `sendResponse` later must return `true`.',
      'A page can feed a content script anything. Check the sender and the payload, and never fetch a URL or run a privileged call just because a message says so.',
      'Put page text in with `textContent`, not `innerHTML`. No `eval`, no remotely hosted code, and no API key in the bundle, which anyone can unpack.',
      'Content scripts must survive missing elements, in-page navigation and being injected twice. Disconnect observers when done.',
      'Keep reading what earlier versions stored. Synced storage has small quotas, so handle a failed write.',
    ],
  },
  secretFiles: ['.env.submit'],
  publishCommands: ['wxt submit', 'chrome-webstore-upload', 'publish-extension', 'web-ext sign'],
};
