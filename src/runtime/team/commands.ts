import { HARNESS } from '../../base/layout.ts';
import { Refusal } from '../../base/refusal.ts';
import { type Command, parseFlags } from '../command.ts';
import { confirmSpec, finishSpec, listSpecs, newSpec } from './spec-actions.ts';

const FLAGS = { json: { type: 'boolean' }, 'docs-unchanged': { type: 'boolean' } } as const;

export const teamCommands: Command[] = [
  {
    name: 'spec',
    usage: ['spec new <name>', 'spec confirm <name>', 'spec done <name> [--docs-unchanged]', 'spec list [--json]'],
    summary: 'Draft a spec, confirm it (for a person only), and retire it once it is built.',
    run({ root, config }, args) {
      if (!config.packs.includes('team')) {
        throw new Refusal('Specs are part of the team pack. Run the installer with --with team.');
      }
      const { values, positionals } = parseFlags(args, FLAGS);
      const [action, name, ...extra] = positionals;
      if (action === 'list' && name === undefined) return listSpecs(root, values.json);
      if (name !== undefined && extra.length === 0) {
        if (action === 'new') return newSpec(root, name, values.json);
        if (action === 'confirm') return confirmSpec(root, name, values.json);
        if (action === 'done') return finishSpec(root, name, values.json, values['docs-unchanged']);
      }
      throw new Refusal(`Use \`${HARNESS} spec\` with list, or with new, confirm or done and one name.`);
    },
  },
];
