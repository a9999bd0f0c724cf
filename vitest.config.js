import { defineConfig } from 'vitest/config';

const project = (name, settings) => ({ test: { name, ...settings } });

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    projects: [
      project('product', {
        include: ['test/**/*.test.js'],
        exclude: ['test/clients/**'],
        testTimeout: 120_000,
        hookTimeout: 120_000,
      }),
      // Codex now and then fails to start: its search for denied files races with its own placeholder folders.
      project('clients', { include: ['test/clients/*.test.js'], retry: 2, testTimeout: 400_000, hookTimeout: 400_000 }),
    ],
  },
});
