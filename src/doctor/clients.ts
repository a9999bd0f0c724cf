import { homedir } from 'node:os';
import { messageOf } from '../base/refusal.ts';
import { claudeDoctor } from '../clients/claude/doctor.ts';
import { codexDoctor } from '../clients/codex/doctor.ts';
import { geminiDoctor } from '../clients/gemini/doctor.ts';
import { opencodeDoctor } from '../clients/opencode/doctor.ts';
import type { ClientDoctor, Examination } from './examination.ts';
import { type Finding, fromRefusal, summaryLine } from './finding.ts';

export const DOCTORS = [claudeDoctor, codexDoctor, geminiDoctor, opencodeDoctor];

/** Lines for the installer's summary on settings with which a client would ignore the install. */
export function blockingSettings({ config, view, wanted }: Pick<Examination, 'config' | 'view' | 'wanted'>): string[] {
  const exam = { config, view, wanted, env: process.env, home: homedir() };
  const faultsOf = (client: ClientDoctor): Finding[] => {
    try {
      return client.faults(exam);
    } catch (fault) {
      // The install is written by now, so a file that cannot be read must not turn it into a refusal.
      return [fromRefusal(messageOf(fault))];
    }
  };
  return DOCTORS.filter(({ id }) => config.agents.includes(id))
    .flatMap(faultsOf)
    .filter(({ level }) => level === 'error')
    .map(summaryLine);
}
