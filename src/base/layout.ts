// Where things live in a project. Paths are relative to its root and use forward slashes on every system.
export const HARNESS_DIR = '.agent-harness';
export const CONFIG_FILE = `${HARNESS_DIR}/config.json`;
export const CONFIG_SCHEMA_FILE = `${HARNESS_DIR}/config.schema.json`;
export const LOCK_FILE = `${HARNESS_DIR}/lock.json`;
export const POLICY_FILE = `${HARNESS_DIR}/policy.json`;
export const RUNTIME_FILE = `${HARNESS_DIR}/harness.cjs`;
export const HOOK_FILE = `${HARNESS_DIR}/hook.cjs`;
export const LOCAL_DIR = `${HARNESS_DIR}/local`;
export const HANDOFFS_DIR = `${HARNESS_DIR}/handoffs`;
export const NOTES_DIR = `${HARNESS_DIR}/notes`;
export const SPECS_DIR = `${HARNESS_DIR}/specs`;
export const LESSONS_DIR = `${HARNESS_DIR}/lessons`;
export const LOG_FILE = 'CLAUDE_CODE_HANDOFF.md';
export const PROFILE_FILE = '.claude/rules/project-collaboration-profile.md';
export const AGREEMENT_FILE = '.claude/rules/cross-agent-harness.md';
export const PROTOCOL_FILE = '.claude/rules/handoff-protocol.md';

/** The runtime as an agent or a person types it at the project's root. */
export const HARNESS = `node ${RUNTIME_FILE}`;
