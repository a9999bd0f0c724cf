// Drives the pinned clients against scripted models on 127.0.0.1, with a throwaway home folder and a dummy key.
import { afterAll } from 'vitest';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { removeHomes } from './home.js';
import { opencode } from './opencode.js';

export { listCodexHooks } from './codex.js';
export { drive, run, withModels } from './drive.js';
export { CLIENT_BIN, homeEnv, newHome, writeHome } from './home.js';
export { claude, codex, gemini, opencode };

export const CLIENTS = [claude, codex, gemini, opencode];

afterAll(removeHomes);
