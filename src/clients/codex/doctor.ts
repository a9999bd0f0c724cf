import { join } from 'node:path';
import { readBytes } from '../../base/text-file.ts';
import type { ClientDoctor, Examination } from '../../doctor/examination.ts';
import { error, type Finding, INSTALLER, notice } from '../../doctor/finding.ts';
import { descriptionsIn, filesUnder } from '../../doctor/instruction-files.ts';
import { settingsOf, syntaxFaults } from '../../doctor/settings-file.ts';
import { valueAt } from '../../formats/json-value.ts';
import { AGENTS_MD, CODEX_INSTRUCTION_BYTES } from '../instructions.ts';
import { codexApprovals, codexUserConfig } from './approvals.ts';
import { CODEX_CONFIG, CODEX_HOOKS, CODEX_OVERRIDE } from './files.ts';

const HOOK_FILE_KEYS = ['hooks', 'description'];
const USER_ONLY_KEYS = ['model_provider', 'profile', 'profiles'];
const AGENT_KEYS = ['name', 'description', 'developer_instructions'];

/** The project's value of a setting or, where it has none, the user's. */
function setting(exam: Examination, ...path: string[]): unknown {
  return valueAt(settingsOf(exam.view, CODEX_CONFIG), path) ?? valueAt(codexUserConfig(exam), path);
}

function instructions(exam: Examination): { file: string; bytes: Buffer; limit: number } {
  const file = exam.view.read(CODEX_OVERRIDE)?.trim() ? CODEX_OVERRIDE : AGENTS_MD;
  const limit = Number(setting(exam, 'project_doc_max_bytes') ?? CODEX_INSTRUCTION_BYTES);
  return { file, limit, bytes: readBytes(join(exam.view.root, file)) ?? Buffer.alloc(0) };
}

function instructionFaults(exam: Examination): Finding[] {
  const { file, bytes, limit } = instructions(exam);
  const findings: Finding[] = [];
  if (file === CODEX_OVERRIDE && !bytes.includes('agent-harness:start')) {
    const message = `Codex reads this file in place of ${AGENTS_MD}, so it misses the working agreement.`;
    findings.push(notice(message, `Delete it, or run: ${INSTALLER}`, { file }));
  }
  if (bytes.length > limit) {
    const cutsOurs = bytes.lastIndexOf('agent-harness:end') > limit;
    const line = bytes.toString('utf8', 0, limit).split('\n').length;
    const message = `Codex reads only the first ${limit} of these ${bytes.length} bytes, and stops at this line.`;
    const fix = `Shorten the file, or raise project_doc_max_bytes in ${CODEX_CONFIG}.`;
    findings.push(
      cutsOurs
        ? error(`${message} The working agreement is past the limit.`, fix, { file, line })
        : notice(message, fix, { file, line }),
    );
  }
  return findings;
}

function settingsFaults(exam: Examination): Finding[] {
  const keysOf = (file: string): string[] => Object.keys(settingsOf(exam.view, file));
  const strays = keysOf(CODEX_HOOKS).filter((key) => !HOOK_FILE_KEYS.includes(key));
  const ignored = keysOf(CODEX_CONFIG).filter((key) => USER_ONLY_KEYS.includes(key));
  return [
    ...strays.map((key) =>
      error(`The key "${key}" makes Codex drop the whole file, our hooks included.`, 'Delete it.', {
        file: CODEX_HOOKS,
      }),
    ),
    ...ignored.map((key) =>
      notice(`Codex ignores "${key}" in a project.`, 'Move it to your own ~/.codex/config.toml.', {
        file: CODEX_CONFIG,
      }),
    ),
    ...(setting(exam, 'features', 'hooks') === false
      ? [error('"features.hooks" is false, so Codex runs none of our hooks.', `Set it to true in ${CODEX_CONFIG}.`)]
      : []),
  ];
}

function agentFaults({ view }: Examination): Finding[] {
  return filesUnder(view, '.codex/agents', /\.toml$/).flatMap((file) => {
    const broken = syntaxFaults(view, file);
    const lacking = AGENT_KEYS.filter((key) => !settingsOf(view, file)[key]);
    if (broken.length > 0 || lacking.length === 0) return broken;
    return [notice('Codex drops this agent.', `Give it ${lacking.join(' and ')}.`, { file })];
  });
}

export const codexDoctor: ClientDoctor = {
  id: 'codex',
  shellTool: 'Bash',
  settingsFiles: () => [CODEX_CONFIG, CODEX_HOOKS],
  faults: (exam) => [...settingsFaults(exam), ...instructionFaults(exam), ...agentFaults(exam)],
  approvals: codexApprovals,

  loadedText(exam) {
    const { file, bytes, limit } = instructions(exam);
    const inConfig = String(settingsOf(exam.view, CODEX_CONFIG).developer_instructions ?? '');
    const texts = [
      { source: file, bytes: Math.min(bytes.length, limit) },
      { source: CODEX_CONFIG, bytes: Buffer.byteLength(inConfig) },
    ];
    return [
      ...texts.filter((text) => text.bytes > 0),
      ...descriptionsIn(exam.view, ['.agents/skills', '.codex/skills']),
    ];
  },
};
