import { describe, expect, test } from 'vitest';
import { secretFiles, secretMatcher } from '../../src/base/secret-files.ts';
import { PRESETS, presetById } from '../../src/presets/index.ts';
import { STACKS } from '../support/stacks.js';

const profileText = ({ profile }) => Object.values(profile).flat().join('');

test('each preset has a fixture', () => {
  expect(PRESETS.map(({ id }) => id).sort()).toEqual(Object.keys(STACKS).sort());
});

describe.each(PRESETS)('$id', (preset) => {
  test('keeps its always-loaded text within the budget', () => {
    expect(Buffer.byteLength(profileText(preset))).toBeLessThanOrEqual(preset.signals ? 850 : 250);
  });

  test("hides none of the project's own files, with patterns that every client understands", () => {
    const patterns = preset.secretFiles ?? [];
    const isSecret = secretMatcher(secretFiles(patterns, []));
    expect([...Object.keys(STACKS[preset.id]), 'appsettings.Development.json'].filter(isSecret)).toEqual([]);
    expect(patterns.join('')).not.toMatch(/[?[\]{}!]/);
  });
});

test.each(PRESETS.filter(({ signals }) => signals))('$id fills the whole profile and has a checklist', (preset) => {
  expect(Object.keys(preset.profile)).toEqual(['keep', 'handOff', 'look', 'risks', 'blockers', 'manualGates']);
  expect(preset.checklist.items.length).toBeGreaterThan(5);
  expect([...(preset.publishCommands ?? []), ...(preset.publishEdits ?? [])]).not.toEqual([]);
});

test.each([
  ['published: true', true],
  ['published:  True # at last', true],
  ['published: false', false],
  ['published_at: 2030-01-01', false],
])('whether `%s` publishes a Zenn article', (line, publishes) => {
  expect(new RegExp(presetById('zenn').publishEdits[0].line).test(line)).toBe(publishes);
});
