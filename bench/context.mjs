// Bytes that an install adds to the real Claude Code's first request, on a scripted loopback model.
import { claude } from '../test/clients/drivers/claude.js';
import { drive } from '../test/clients/drivers/drive.js';
import { removeHomes } from '../test/clients/drivers/home.js';
import { MONOREPO, STACKS } from '../test/support/stacks.js';
import { git, INSTALLER, node, repository } from './projects.mjs';

const SETUPS = [
  { flags: [], limit: 4700 },
  { flags: ['--with', 'routing,workflows,hud'], limit: 8000 },
];
const PROJECTS = {
  'no stack': {},
  ...STACKS,
  'nextjs with its own AGENTS.md': { ...STACKS.nextjs, 'AGENTS.md': 'Use the design tokens.\n' },
  'nextjs and fastapi in one repository': MONOREPO,
};

async function requestBytes(cwd) {
  const { requests } = await drive(claude, { cwd, args: ['-p'], trust: true });
  return Buffer.byteLength(JSON.stringify(requests[0]));
}

console.log('\n### Bytes added to the first request\n\n| Project | Default | Every pack |\n| --- | --: | --: |');
for (const [name, files] of Object.entries(PROJECTS)) {
  const dir = repository(files);
  const before = await requestBytes(dir);
  const cells = [];
  for (const { flags, limit } of SETUPS) {
    node(dir, [INSTALLER, '--yes', ...flags]);
    // The request lists uncommitted files and recent commits, which would otherwise differ.
    git(dir, 'add', '-A');
    git(dir, 'commit', '-q', '--amend', '--no-edit');
    const added = (await requestBytes(dir)) - before;
    cells.push(`${added.toLocaleString('en')}${added > limit ? ' **missed**' : ''}`);
  }
  console.log(`| ${name} | ${cells.join(' | ')} |`);
}
removeHomes();
