import { HARNESS, HARNESS_DIR } from '../../base/layout.ts';
import type { Config } from '../../config/schema.ts';
import { isDelegate } from '../contract/agents.ts';
import { editedFiles } from '../hooks/edited-files.ts';
import type { Handler } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { taskBriefing } from './current-task.ts';
import { openConversation, recordEdits } from './edit-record.ts';
import { stopCheck } from './stop-check.ts';

function switchedOn(hook: keyof Config['hooks']): (project: Project) => boolean {
  return ({ config }) => config.packs.includes('team') && config.hooks[hook];
}

/** A delegate has a brief of its own, and its caller answers for verify and the notes. */
function outsideDelegates(hook: keyof Config['hooks']): (project: Project) => boolean {
  return (project) => switchedOn(hook)(project) && !isDelegate();
}

export const teamHandlers: Handler[] = [
  {
    on: 'start',
    name: 'current task',
    enabled: outsideDelegates('briefing'),
    run: (_event, { root }) => ({ context: taskBriefing(root) }),
  },
  {
    on: 'start',
    name: 'stop check',
    enabled: outsideDelegates('stopCheck'),
    run: ({ session }, { root }) => void openConversation(root, session),
  },
  {
    on: 'before-tool',
    name: 'spec gate',
    enabled: switchedOn('specGate'),
    async run({ tool, client }) {
      if (tool.kind !== 'shell' || !tool.command.includes('confirm')) return undefined;
      const { confirmsSpec } = await import('./spec-gate.ts');
      if (!confirmsSpec(tool.command, tool.syntax)) return undefined;
      if (client === 'claude')
        return { ask: 'Only a person confirms a spec. Approve this if you have read it and want it built.' };
      return {
        deny: `Only a person confirms a spec. Ask the user to run \`${HARNESS} spec confirm <name>\` in their own terminal.`,
      };
    },
  },
  {
    on: 'after-tool',
    name: 'spec gate',
    enabled: switchedOn('specGate'),
    async run(event, { root }) {
      const files = editedFiles(event).filter((file) => file.includes(HARNESS_DIR));
      if (files.length === 0) return undefined;
      const { reopenSpecs } = await import('./spec-gate.ts');
      return { context: reopenSpecs(root, files) };
    },
  },
  {
    on: 'after-tool',
    name: 'stop check',
    enabled: outsideDelegates('stopCheck'),
    run: (event, { root }) => void recordEdits(root, event.session, editedFiles(event)),
  },
  {
    on: 'after-tool',
    name: 'fix on edit',
    enabled: switchedOn('fixOnEdit'),
    async run({ tool, failed, session }, project) {
      if (tool.kind !== 'edit' || failed) return undefined;
      const { fixOnEdit } = await import('./fix/fix-on-edit.ts');
      return fixOnEdit(project, session, tool.written);
    },
  },
  {
    on: 'stop',
    name: 'stop check',
    enabled: outsideDelegates('stopCheck'),
    run: async ({ continued, session }, project) =>
      continued ? undefined : { keepGoing: await stopCheck(project, session) },
  },
];
