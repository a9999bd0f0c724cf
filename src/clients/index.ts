import { claude } from './claude/files.ts';
import type { Client } from './client.ts';
import { codex } from './codex/files.ts';
import { gemini } from './gemini/files.ts';
import { opencode } from './opencode/files.ts';

export const CLIENTS: Client[] = [claude, codex, gemini, opencode];
