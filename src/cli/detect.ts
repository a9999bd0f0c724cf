import { statSync } from 'node:fs';
import { EXIT_DONE, Refusal } from '../base/refusal.ts';
import { detect } from '../detect/detect.ts';
import { commandLine, type Detection } from '../detect/detection.ts';
import { presetById } from '../presets/index.ts';

export function describeDetection({ stacks, packageManager, verify, problems }: Detection): string[] {
  const stackLines = stacks.map(
    ({ id, dir, evidence }) => `Stack: ${presetById(id).label} (${id})${dir === '.' ? '' : ` in ${dir}`}: ${evidence}`,
  );
  const checkLines = verify.map((check) => `  ${check.kind.padEnd(9)}  ${commandLine(check)}`);
  return [
    ...(stacks.length ? stackLines : ['No known stack found. Name one with --preset when you install.']),
    ...(packageManager ? [`Package manager: ${packageManager}`] : []),
    ...(verify.length
      ? ['Verify commands:', ...checkLines]
      : ['No verify command found that is safe to run unattended.']),
    ...problems.map(({ file, message }) => `Skipped ${file}: ${message}`),
  ];
}

export function runDetect(dir: string, { json }: { json?: boolean }): number {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal(`${dir} is not a folder. Name the project's root folder.`);
  }
  const detection = detect(dir);
  const lines = json
    ? [JSON.stringify(detection, null, 2)]
    : [`Project: ${detection.name}`, ...describeDetection(detection)];
  console.log(lines.join('\n'));
  return EXIT_DONE;
}
