import { CONFIG_FILE } from '../../base/layout.ts';
import type { ClientId } from '../../base/names.ts';
import type { Config } from '../../config/schema.ts';
import { maskSecrets } from '../guard/mask.ts';
import type { HookEvent, Reply } from '../hooks/event.ts';
import type { Project } from '../project.ts';
import { askedModes } from './asked-modes.ts';
import { CANCEL, compose, isLoop } from './modes.ts';
import { SIGNATURE } from './prompt-source.ts';
import { activeRun, endRun, type Loop, saveRun } from './run-state.ts';
import { readSkill, type Skill, skillTexts } from './skill-text.ts';

const MAX_REQUEST_CHARACTERS = 1500;
/** What skills and lessons share of a hook's 10,000 characters, once the lines around them are counted. */
const PROMPT_CHARACTERS = 9000;
/** On a start, the briefing and the current task come first. */
const RESUME_CHARACTERS = 2500;

/** With keywords switched off, only the command cancels. */
function cancelHint({ hooks }: Config, client: ClientId): string {
  const command = client === 'codex' ? `$${CANCEL}` : `/${CANCEL}`;
  return `To cancel, interrupt and send ${hooks.keywords ? `"cancelomc" or ${command}` : command}.`;
}

function cancel(project: Project, session: string): Reply {
  const modes = activeRun(project.root, session)?.modes.join(' + ');
  saveRun(project, session, { modes: [] });
  if (!modes) return { notice: `${SIGNATURE} no mode is on in this conversation, so there was nothing to cancel.` };
  return {
    notice: `${SIGNATURE} ${modes} cancelled.`,
    context: `${SIGNATURE} the user cancelled ${modes}. Do not go on with that work, and undo nothing. Stop any subagents that it started, and say what is done and what is left.`,
  };
}

function newLoop(mode: string, prompt: string, project: Project): Loop {
  // The request is stored, and users paste keys into prompts.
  const text = maskSecrets(project, prompt);
  const request = text.length > MAX_REQUEST_CHARACTERS ? `${text.slice(0, MAX_REQUEST_CHARACTERS)}…` : text;
  const { maxIterations } = project.config.workflows;
  return { mode, iteration: 1, maxIterations, startedAt: Date.now(), request, stalls: 0 };
}

function start(skills: Skill[], loaded: string | undefined, event: HookEvent<'prompt'>, project: Project): Reply {
  const { config, root } = project;
  const names = skills.map(({ name }) => name);
  const guarantee = names.find(isLoop);
  // A prompt without a guarantee of its own steers the running loop.
  const earlier = guarantee ? undefined : activeRun(root, event.session);
  const loop = guarantee ? newLoop(guarantee, event.prompt, project) : earlier?.loop;
  const kept = earlier?.loop ? earlier.modes : [];
  saveRun(project, event.session, { modes: [...new Set([...kept, ...names])], loop });

  const started = `${SIGNATURE} ${names.join(' + ')} started`;
  const terms = guarantee
    ? `, and runs until verify passes, for ${config.workflows.maxIterations} iterations at most`
    : '';
  const room = PROMPT_CHARACTERS - config.workflows.lessonCharacters;
  const unloaded = skills.filter(({ name }) => name !== loaded);
  return {
    notice: `${started}${terms}. ${cancelHint(config, event.client)}`,
    context: [
      `${started}${terms}. The user's prompt is the request. Where these skills differ, the first wins.`,
      ...skillTexts(unloaded, room),
    ].join('\n\n'),
  };
}

export async function startModes(event: HookEvent<'prompt'>, project: Project): Promise<Reply | undefined> {
  const { root, config } = project;
  const asked = await askedModes(event.prompt, event.client, config);
  const names = compose(asked.start);
  const isStopped = asked.stop.some((name) => activeRun(root, event.session)?.modes.includes(name));
  if (names[0] === CANCEL || (isStopped && names.length === 0)) return cancel(project, event.session);
  if (isStopped) endRun(root, event.session);

  const skills = names.flatMap((name) => readSkill(root, event.client, name) ?? []);
  const missing = names.filter((name) => !skills.some((skill) => skill.name === name));
  const reply = skills.length > 0 ? start(skills, asked.loaded, event, project) : undefined;
  // Deleting one of our skills turns its mode off. A keyword for a skill that does not exist is a mistake.
  const mistakes = missing
    .filter((name) => Object.hasOwn(config.workflows.keywords, name))
    .map((name) => `${SIGNATURE} ${CONFIG_FILE} has keywords for "${name}", but there is no such skill. Correct it.`);
  return mistakes.length > 0 ? { ...reply, notice: [...mistakes, reply?.notice ?? []].flat().join('\n') } : reply;
}

/** After compaction or on a resume, the model may have lost both the request and the skills. */
export function resumeLoop({ client, session }: HookEvent<'start'>, { root, config }: Project): Reply | undefined {
  const { loop, modes = [] } = activeRun(root, session) ?? {};
  if (!loop) return undefined;
  const state = `${SIGNATURE} the ${loop.mode} loop is still on, at iteration ${loop.iteration} of ${loop.maxIterations}.`;
  const skills = modes.flatMap((name) => readSkill(root, client, name) ?? []);
  const request = `The request was:\n${loop.request}`;
  return {
    notice: `${state} ${cancelHint(config, client)}`,
    context: [state, request, ...skillTexts(skills, RESUME_CHARACTERS - request.length)].join('\n\n'),
  };
}
