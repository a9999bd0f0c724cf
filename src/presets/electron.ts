import type { Preset } from './preset.ts';

export const electron: Preset = {
  id: 'electron',
  label: 'Electron',
  ecosystem: 'node',
  signals: [
    { dependencies: ['electron', 'electron-nightly', 'electron-vite', '@electron-forge/cli'], dev: true },
    { file: /(?<=^|\/)electron-builder\.[\w.]+$/, holds: /\bappId\b/ },
  ],
  profile: {
    keep: 'IPC design, window security, packaging',
    handOff: 'renderer components, styles, unit tests',
    look: 'use the changed window; read both the main and the renderer console',
    risks: [
      'IPC: main, preload, types and renderer change in step, or calls fail at run time',
      "Context isolation: without it, a page's script reaches Node",
      'Signing: a changed identity or app id breaks installed copies',
      'Auto-update: a bad release reaches every user and may block the fix',
      'Stored user data must still open after an update',
    ],
    blockers: ['An IPC channel changed on one side only', 'Context isolation off, or `ipcRenderer` exposed whole'],
    manualGates: ['Signing and notarising', 'Releasing to the update feed'],
  },
  checklist: {
    paths: ['**/*.{ts,tsx,js,jsx,mjs,cjs,vue,svelte}', 'electron-builder.*'],
    items: [
      'Change an IPC channel in one go in the main handler, the preload bridge, the shared types and every renderer caller. Search for the channel name: it is a string, so the compiler misses a stale one.',
      'Keep `contextIsolation`, `sandbox` and `webSecurity` on and `nodeIntegration` off.',
      'Expose one narrow function for each operation through `contextBridge`. Never pass on `ipcRenderer`, an IPC event or a channel name that the caller chooses.',
      'Treat IPC arguments as untrusted in the main process: check the sender, the types and that each path stays in the folder meant for it.',
      'Allow only known URL schemes into `shell.openExternal`. Deny unexpected navigation and new windows.',
      'A subscription in the preload script returns its own unsubscribe. Blocking the main process freezes every window.',
      "Write under `app.getPath('userData')`, and keep reading what earlier releases stored. Paths and native modules differ in a packaged app, so try one after changing either.",
      'The app id, product name, signing identity and update feed tie installed copies to their data and to auto-update. Change them only when asked, and never turn off signature checks.',
    ],
  },
  secretFiles: ['*.p8', 'electron-builder.env'],
  publishCommands: [
    'electron-forge publish',
    'electron-builder publish',
    'electron-builder --publish always',
    'electron-builder -p always',
  ],
};
