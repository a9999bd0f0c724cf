import { expect, test } from 'vitest';
import { settingsFaults } from '../../src/clients/claude/settings-rules.ts';
import { DROPPED, KEPT } from './claude-settings.js';

const errorsIn = (settings) => settingsFaults(settings, 'settings.json').filter(({ level }) => level === 'error');

test.each(Object.entries(DROPPED))('a wrong %s is an error that names the key', (key, settings) => {
  expect(errorsIn(settings).map(({ message }) => message)).toEqual([expect.stringContaining(`"${key}"`)]);
});

test.each(Object.entries(KEPT))('%s is no error', (_name, settings) => {
  expect(errorsIn(settings)).toEqual([]);
});

test('a hook that Claude Code only skips is a notice', () => {
  expect(settingsFaults(KEPT['a bad Stop hook'], 'settings.json')).toMatchObject([{ level: 'notice' }]);
});
