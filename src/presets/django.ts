import type { Preset } from './preset.ts';

export const django: Preset = {
  id: 'django',
  label: 'Django',
  ecosystem: 'python',
  signals: [{ dependencies: ['django'] }, { file: /(?<=^|\/)manage\.py$/, holds: /django/i }],
  profile: {
    keep: 'permissions, models, settings',
    handOff: 'templates, forms, admin, tests',
    look: 'open the changed page signed out, as its owner and as another user',
    risks: [
      'A login check is not an ownership check: limit each queryset to the user',
      'Migrations can lock tables or drop data',
      'Forms and serializers with `__all__` expose every field',
      '`csrf_exempt` and `mark_safe` switch off built-in protection',
      'Settings: `DEBUG`, `SECRET_KEY` and `ALLOWED_HOSTS` differ in production',
    ],
    blockers: ['A queryset not limited to what the user may see', 'A model change without its migration'],
    manualGates: ['Migrating a shared database', 'Deploying'],
  },
  checklist: {
    paths: ['**/*.py', '**/templates/**'],
    items: [
      '`login_required` and `IsAuthenticated` do not check ownership. Limit the queryset to the user before looking up by id; object permissions do not filter lists.',
      "List the fields of a form or serializer; never `'__all__'` or `exclude`. Set the owner from `request.user`.",
      'A model change comes with its migration. Never edit one that has shipped. Data migrations use `apps.get_model`, and have a reverse step.',
      'Old code runs while a migration is applied: add a column as nullable, fill it, then constrain it. Stop using a column before dropping it.',
      'Do not add `csrf_exempt`, `mark_safe` or `|safe` to get past an error. Pass raw SQL its values as parameters.',
      'Wrap writes that belong together in `transaction.atomic`, and send mail or queue tasks in `on_commit`. `update()` and bulk calls skip `save()` and its signals.',
      'Use `select_related` or `prefetch_related` where a loop or template follows a relation.',
      'Read secrets from the environment. Leave `DEBUG`, `ALLOWED_HOSTS` and the secure cookie settings of production alone unless asked.',
    ],
  },
  migrations: true,
  secretFiles: ['.pypirc', '**/.envs/.production/**'],
  publishCommands: ['fly deploy', 'flyctl deploy', 'eb deploy', 'gcloud app deploy', 'zappa deploy', 'zappa update'],
};
