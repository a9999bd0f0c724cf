// Settings of ours that switch a feature off, or name a program that this machine lacks.
import { CONFIG_FILE } from '../base/layout.ts';
import type { Examination } from './examination.ts';
import { type Finding, notice } from './finding.ts';

export function switchedOff({ config }: Examination): Finding[] {
  const off = Object.entries(config.hooks).flatMap(([name, isOn]) => (isOn ? [] : `hooks.${name}`));
  if (off.length === 0) return [];
  return [
    notice(`Switched off: ${off.join(', ')}.`, 'If that was not meant, delete those keys.', { file: CONFIG_FILE }),
  ];
}
