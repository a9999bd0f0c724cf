import { CLIENT_NAMES, type ClientId } from '../../base/names.ts';
import { HEADLESS } from '../../clients/headless.ts';

/** Failures that lie with the client and not with the task, so that another client may do better. */
const UNAVAILABLE = ['not-installed', 'login', 'rate-limit', 'unreachable', 'untrusted'] as const;

export type Failure = (typeof UNAVAILABLE)[number] | 'timeout' | 'interrupted' | 'bad-answer' | 'error';
export type Outcome = 'done' | Failure;

export function isUnavailable(outcome: Outcome): boolean {
  return (UNAVAILABLE as readonly string[]).includes(outcome);
}

/** In order: a message about a usage limit may well suggest logging in with another account. */
const SIGNS: [Failure, RegExp][] = [
  [
    'rate-limit',
    /\b429\b|rate.?limit|usage.?limit|quota|too many requests|resource.exhausted|credit balance|hit your .*limit/i,
  ],
  ['login', /\b40[13]\b|unauthori[sz]ed|unauthenticated|authentication|not logged in|\blog ?in\b|api.?key/i],
  [
    'unreachable',
    /\b(?:50[0234]|529)\b|ECONN|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|\b(?:dis)?connect(?:ion|ed)?\b|fetch failed|sending request|overloaded|high demand/i,
  ],
];

/** What a client's error message points to. Addresses are left out: a port may look like a status. */
export function failureIn(message: string): Failure | undefined {
  const words = message.replace(/\b\w+:\/\/\S+/g, '');
  return SIGNS.find(([, sign]) => sign.test(words))?.[0];
}

/** The cause and the way out, then the client's own words. */
export function explain(client: ClientId, failure: Failure, detail: string): string {
  const name = CLIENT_NAMES[client];
  const causes: Record<Failure, string> = {
    'not-installed': `is not installed: "${client}" is not on the PATH.`,
    login: `is not logged in, or its login was refused. The user can log in with: ${HEADLESS[client].loginCommand}`,
    'rate-limit': 'hit a rate limit or usage limit. Try it again later.',
    unreachable: 'could not reach its model, or the provider kept refusing. Check the connection, or try it later.',
    untrusted: `does not trust this folder. Only the user may change that: start "${client}" here once and trust the folder.`,
    timeout: 'timed out and was stopped, with all that it had started. Narrow the task, or raise --timeout.',
    interrupted: 'was interrupted and stopped, with all that it had started.',
    'bad-answer': 'gave no usable answer.',
    error: 'failed.',
  };
  return `${name} ${causes[failure]}${detail && `\n  ${detail.replaceAll('\n', '\n  ')}`}`;
}
