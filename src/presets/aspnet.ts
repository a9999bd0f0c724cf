import type { Preset } from './preset.ts';

export const aspnet: Preset = {
  id: 'aspnet',
  label: 'ASP.NET Core',
  ecosystem: 'dotnet',
  signals: [{ dependencies: ['microsoft.net.sdk.web'] }],
  profile: {
    keep: 'authorisation, Identity, schema design',
    handOff: 'CRUD endpoints, views, mapping, tests',
    look: 'try the changed route signed out, as its owner and as another user',
    risks: [
      '`[Authorize]` is authorisation, not an ownership check: filter by the current user',
      'Identity: a change to cookies, lockout or roles affects every account',
      'Migrations: a generated rename can drop data',
      'Over-posting: binding to an entity lets callers set any field',
      '`appsettings.Development.json` is usually committed: put no secret in it',
    ],
    blockers: ['A record reached by id with no ownership check', 'A model change without its migration'],
    manualGates: ['Migrating a shared database', 'Deploying'],
  },
  checklist: {
    paths: ['**/*.cs', '**/*.cshtml', '**/*.razor', '**/*.csproj', '**/appsettings*.json'],
    items: [
      '`[Authorize]` and `RequireAuthorization` say who may call, not whose record it is. Filter each read, update and delete by the current user or tenant, or use resource-based authorisation.',
      'Take the user id from the claims, never from the route, query or body. Give a reason for each new `[AllowAnonymous]`.',
      'Bind requests to an input model that holds only what the caller may set. Binding to an entity allows over-posting of owner, role and price. Return DTOs, not entities.',
      'Change users, passwords and roles through the Identity managers. Do not weaken lockout, cookie or token validation settings to get a test passing.',
      'Forms and cookie-authenticated endpoints that change state validate the antiforgery token. A GET changes nothing. Check return URLs with `LocalRedirect`.',
      'Middleware order is behaviour: routing, CORS, authentication, authorisation, then endpoints.',
      'With EF Core, a model change comes with a new migration and its snapshot. Read the generated code: a rename can come out as a drop and an add. Never edit a migration that has shipped.',
      'A `DbContext` is scoped and not thread-safe: keep it out of singletons and parallel tasks. Pass raw SQL its values as parameters.',
      'Files such as `appsettings.Development.json` are usually committed. Keep passwords and keys in user secrets or environment variables.',
    ],
  },
  migrations: true,
  secretFiles: ['*.pubxml.user', '*.publishsettings', 'local.settings.json'],
  publishCommands: ['dotnet nuget push', 'nuget push', 'az webapp deploy', 'az webapp up', 'azd up', 'azd deploy'],
};
