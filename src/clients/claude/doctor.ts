import { join } from 'node:path';
import { type ClientDoctor, type Examination, mainCheckout } from '../../doctor/examination.ts';
import { error, type Finding, notice } from '../../doctor/finding.ts';
import { descriptionsIn, filesUnder, frontmatterField, sizesOf, withImports } from '../../doctor/instruction-files.ts';
import { itemsAt, settingsOf, userSettings } from '../../doctor/settings-file.ts';
import { ourScript, wiresIn } from '../../doctor/wiring.ts';
import { valueAt } from '../../formats/json-value.ts';
import { splitFrontmatter } from '../frontmatter.ts';
import { AGENTS_MD, claudeInstructionFiles } from '../instructions.ts';
import { CLAUDE_SETTINGS, PERSONAL_FILE } from './files.ts';
import { settingsFaults } from './settings-rules.ts';

const MCP_FILE = '.mcp.json';

function allSettings({ wanted }: Examination): string[] {
  const inApps = wanted.map(({ path }) => path).filter((path) => path.endsWith(`/${CLAUDE_SETTINGS[0]}`));
  return [...CLAUDE_SETTINGS, ...inApps];
}

/** The more personal file wins: local, then the project's, then the user's. */
function hooksSwitchedOff({ view, env, home }: Examination): Finding[] {
  const userFile = join(env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'settings.json');
  const layers = [
    ...CLAUDE_SETTINGS.toReversed().map((file) => ({ file, off: settingsOf(view, file).disableAllHooks })),
    { file: userFile, off: userSettings(userFile).disableAllHooks },
  ];
  const { file, off } = layers.find((layer) => layer.off !== undefined) ?? {};
  const message = '"disableAllHooks" is set, so Claude Code runs none of our hooks.';
  return off === true ? [error(message, 'Delete that key.', { file })] : [];
}

function unseenAgents({ view, wanted }: Examination): Finding[] {
  return filesUnder(view, '.claude/agents', /(?<!README)\.md$/).flatMap((file) => {
    const text = view.read(file) ?? '';
    if (frontmatterField(text, 'name') && frontmatterField(text, 'description')) return [];
    const report = wanted.some(({ path }) => path === file) ? error : notice;
    const fix = 'Start the file with frontmatter that has "name" and "description", with nothing above it.';
    return [report('Claude Code drops this agent without a word.', fix, { file })];
  });
}

function withoutComments(text: string): string {
  return splitFrontmatter(text).body.replace(/^<!--[\s\S]*?-->[ \t]*$\n?/gm, '');
}

export const claudeDoctor: ClientDoctor = {
  id: 'claude',
  shellTool: 'Bash',
  settingsFiles: (exam) => [...allSettings(exam), MCP_FILE],

  faults: (exam) => [
    ...allSettings(exam).flatMap((file) => settingsFaults(settingsOf(exam.view, file), file)),
    ...hooksSwitchedOff(exam),
    ...unseenAgents(exam),
  ],

  approvals({ view, env, home }) {
    const state = userSettings(join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json'));
    const projectAt = (dir: string): unknown => valueAt(state, ['projects', dir.replaceAll('\\', '/')]);
    const isTrusted = (dir: string): boolean => valueAt(projectAt(dir), ['hasTrustDialogAccepted']) === true;
    if (![view.root, mainCheckout(view.root).top].some(isTrusted)) {
      const message =
        'Claude Code does not trust this folder yet, so it ignores the allow rules and server approvals here.';
      return [notice(message, 'Start `claude` here and accept the trust dialog.')];
    }
    const layers = [projectAt(view.root), ...CLAUDE_SETTINGS.map((file) => settingsOf(view, file))];
    const listed = (key: string, name: string): boolean => layers.some((layer) => itemsAt(layer, key).includes(name));
    const allowsAll = layers.some((layer) => valueAt(layer, ['enableAllProjectMcpServers']) === true);
    return wiresIn(settingsOf(view, MCP_FILE))
      .filter(ourScript)
      .filter(
        ({ name }) => listed('disabledMcpjsonServers', name) || !(allowsAll || listed('enabledMcpjsonServers', name)),
      )
      .map(({ name }) =>
        notice(`You have not approved the MCP server "${name}" in Claude Code.`, 'Approve it under /mcp.'),
      );
  },

  loadedText({ view }) {
    const own = [...claudeInstructionFiles(view), ...(view.read(PERSONAL_FILE)?.trim() ? [PERSONAL_FILE] : [])];
    const rules = filesUnder(view, '.claude/rules', /\.md$/).filter(
      (path) => !frontmatterField(view.read(path) ?? '', 'paths'),
    );
    const files = withImports(view, [...(own.length > 0 ? own : [AGENTS_MD]), ...rules]);
    return [...sizesOf(view, files, withoutComments), ...descriptionsIn(view, ['.claude/skills', '.claude/agents'])];
  },
};
