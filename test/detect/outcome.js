import { detect } from '../../src/detect/detect.ts';
import { commandLine } from '../../src/detect/detection.ts';
import { folder } from '../support/project.js';

export const detected = (files, options) => detect(folder(files), options);

/** Each stack as `id` or, away from the root, `id@dir`. */
export const stacksOf = (files, options) =>
  detected(files, options).stacks.map(({ id, dir }) => (dir === '.' ? id : `${id}@${dir}`));

export const commandsOf = (files) => detected(files).verify.map(commandLine);

export const withScripts = (scripts, rest = {}) => ({ 'package.json': { scripts, ...rest } });
