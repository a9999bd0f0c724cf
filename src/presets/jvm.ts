import type { Preset } from './preset.ts';

export const jvm: Preset = {
  id: 'jvm',
  label: 'Java or Kotlin',
  ecosystem: 'jvm',
  profile: { risks: ['public API', 'thread safety and transactions', 'dependency versions'] },
  publishCommands: [
    ...['mvn', 'mvnw'].flatMap((maven) => [`${maven} deploy`, `${maven} release:perform`]),
    ...['gradle', 'gradlew'].flatMap((gradle) => [`${gradle} publish`, `${gradle} publishPlugins`]),
  ],
};
