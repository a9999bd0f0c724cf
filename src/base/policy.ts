/** What the project's presets add to the guard. The installer writes it to policy.json, and the runtime reads it. */
export interface Policy {
  /** Patterns that extend the list of secret files. */
  secretFiles: string[];
  /** Commands that publish, as their leading words (`dotnet nuget push`) and any flag that must be there. */
  publishCommands: string[];
  /** Edits that publish: adding a line that matches the regular expression `line` to a file under `paths`. */
  publishEdits: { paths: string[]; line: string }[];
}

export const EMPTY_POLICY: Policy = { secretFiles: [], publishCommands: [], publishEdits: [] };

/** Commands that publish in any project. Presets and `gate.commands` in the config add to them. */
export const PUBLISH_COMMANDS: readonly string[] = [
  'npm publish',
  'pnpm publish',
  'yarn publish',
  'yarn npm publish',
  'bun publish',
  'gh release create',
  'npm unpublish',
  'docker push',
  'docker image push',
  'docker compose push',
  'docker build --push',
  'docker buildx build --push',
];
