import type { Preset } from './preset.ts';

export const jvm: Preset = {
  id: 'jvm',
  label: 'Java or Kotlin',
  ecosystem: 'jvm',
  profile: {
    risks: [
      'A changed public signature breaks compiled callers',
      'Shared mutable state and transaction boundaries fail only under load',
    ],
  },
  publishCommands: [
    ...['mvn', 'mvnw'].flatMap((maven) => [`${maven} deploy`, `${maven} release:perform`]),
    ...['gradle', 'gradlew'].flatMap((gradle) => [`${gradle} publish`, `${gradle} publishPlugins`]),
  ],
};
