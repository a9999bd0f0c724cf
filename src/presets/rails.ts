import type { Preset } from './preset.ts';

export const rails: Preset = {
  id: 'rails',
  label: 'Ruby on Rails',
  ecosystem: 'ruby',
  signals: [
    { dependencies: ['rails', 'railties'] },
    { file: /(?<=^|\/)config\/application\.rb$/, holds: /Rails::Application/ },
  ],
  profile: {
    keep: 'authorisation, schema design, callbacks',
    handOff: 'views, helpers, CRUD actions, tests',
    look: 'open the changed page signed out, as its owner and as another user',
    risks: [
      'A login check is not an ownership check: find records through the user',
      'Strong parameters: permitting a role or owner id hands it to the caller',
      'Migrations can lock tables or drop data',
      'Callbacks and jobs may run twice, or before the commit',
      'Credentials: a regenerated master key makes them unreadable',
    ],
    blockers: ['A record found by id with no ownership check', 'A migration without its schema dump'],
    manualGates: ['Migrating a shared database', 'Editing credentials', 'Deploying'],
  },
  checklist: {
    paths: ['**/*.{rb,rake,erb,haml,slim,jbuilder}', 'config/**/*.yml'],
    items: [
      'Find records through the current user or a policy scope, not with a bare `find(params[:id])`. Give a reason for each `skip_before_action`.',
      'Permit parameters by name. Never use `permit!`, and never permit a role, an owner id or an admin flag.',
      'Commit a migration with the schema dump that it produces, and never edit the dump or a shipped migration by hand. Make it reversible, and backfill large tables in batches outside it.',
      'Ignore a column in one release and drop it in the next. Back a uniqueness validation with a unique index.',
      'Pass values to `where` as hashes or placeholders. Keep user text away from `html_safe`, `raw`, `send` and `constantize`, and keep CSRF protection on.',
      'Queue jobs and mail after the commit, and make jobs safe to run twice. `update_all` and `update_column` skip validations and callbacks.',
      'Preload associations that a view loops over. With Turbo, a failed form renders with status 422.',
      'Do not print, decrypt or regenerate credentials. Ask the user to add a value.',
    ],
  },
  migrations: true,
  secretFiles: ['**/config/master.key', '**/config/credentials/*.key', '**/.kamal/secrets*'],
  publishCommands: [
    'kamal deploy',
    'kamal redeploy',
    'cap production deploy',
    'fly deploy',
    'gem push',
    'rake release',
  ],
};
