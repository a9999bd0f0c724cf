import { homedir } from 'node:os';
import { sep } from 'node:path';
import { LOCK_FILE } from '../base/layout.ts';
import { CLIENT_NAMES, type ClientId } from '../base/names.ts';
import { messageOf } from '../base/refusal.ts';
import { type InstallPlan, planInstall } from '../cli/install-plan.ts';
import { parseConfig, readConfig } from '../config/read.ts';
import { leftovers } from '../packs/adoption.ts';
import { profileGaps } from '../packs/profile-drift.ts';
import { projectView } from '../plan/view.ts';
import { findProgram } from '../runtime/process/program.ts';
import { DOCTORS } from './clients.ts';
import { gitFaults, logFaults, profileFaults } from './contract-files.ts';
import type { ClientDoctor, Examination, LoadedText } from './examination.ts';
import { error, type Finding, fromRefusal, INSTALLER, notice, statementOf } from './finding.ts';
import { installState } from './install-state.ts';
import { oldWiring } from './old-wiring.ts';
import { type TrialResult, tryOurWiring } from './our-wiring.ts';
import { absentFixers, absentRoutes, switchedOff } from './pack-settings.ts';
import { syntaxFaults } from './settings-file.ts';
import { missingScripts } from './wiring.ts';

export interface Report {
  ok: boolean;
  /** Errors first. */
  findings: Finding[];
  trials: TrialResult[];
  alwaysLoaded: { client: ClientId; bytes: number; parts: LoadedText[] }[];
}

function approvals(exam: Examination, client: ClientDoctor): Finding[] {
  if (findProgram(client.id, exam.env)) return client.approvals(exam);
  const message = `${CLIENT_NAMES[client.id]} is not installed: there is no \`${client.id}\` on the PATH.`;
  return [notice(message, 'If you use it on this machine, install it. Doctor then checks its trust and approvals.')];
}

/** Looks at everything, and changes nothing. */
export async function examine(root: string, env: NodeJS.ProcessEnv = process.env): Promise<Report> {
  const findings: Finding[] = [];
  // A file that one check cannot read is a finding, and the other checks go on.
  const attempt = async <Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> => {
    try {
      return await work();
    } catch (fault) {
      findings.push(fromRefusal(messageOf(fault).replaceAll(root + sep, '')));
      return undefined;
    }
  };
  const check = (work: () => Finding[]): Promise<unknown> => attempt(() => findings.push(...work()));

  const view = projectView(root);
  const isInstalled = view.exists(LOCK_FILE);
  const planned: InstallPlan | undefined = isInstalled ? await attempt(() => planInstall(root)) : undefined;
  const config = planned?.config ?? (await attempt(() => readConfig(root))) ?? parseConfig();
  const exam: Examination = { config, view, wanted: planned?.wanted ?? [], env, home: homedir() };
  const clients = isInstalled ? DOCTORS.filter(({ id }) => config.agents.includes(id)) : [];

  if (!isInstalled)
    findings.push(error(`The harness is not installed: there is no ${LOCK_FILE}.`, `Run: ${INSTALLER}`));
  if (planned?.lock) findings.push(...installState(planned.plan, planned.lock));
  for (const client of clients) {
    for (const file of client.settingsFiles(exam)) {
      await check(() => [...syntaxFaults(view, file), ...missingScripts(view, file)]);
    }
    await check(() => client.faults(exam));
  }
  const tried = planned && (await attempt(() => tryOurWiring(exam, clients)));
  findings.push(...(tried?.findings ?? []));
  if (isInstalled) {
    for (const faults of [profileFaults, logFaults, gitFaults, switchedOff, absentRoutes, leftovers])
      await check(() => faults(exam));
  }
  if (planned) await check(() => [...absentFixers(exam, planned.detection), ...profileGaps(planned)]);
  await check(() =>
    oldWiring(
      exam,
      DOCTORS.flatMap((client) => client.settingsFiles(exam)),
    ),
  );

  const alwaysLoaded: Report['alwaysLoaded'] = [];
  for (const client of clients) {
    await check(() => approvals(exam, client));
    const parts = (await attempt(() => client.loadedText(exam))) ?? [];
    alwaysLoaded.push({ client: client.id, bytes: parts.reduce((sum, { bytes }) => sum + bytes, 0), parts });
  }

  // Planning and a client's check may meet the same broken file.
  const distinct = [...new Map(findings.map((one) => [statementOf(one), one])).values()];
  const errors = distinct.filter(({ level }) => level === 'error');
  const notices = distinct.filter(({ level }) => level === 'notice');
  return { ok: errors.length === 0, findings: [...errors, ...notices], trials: tried?.trials ?? [], alwaysLoaded };
}
