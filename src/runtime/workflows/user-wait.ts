/** The loop skills tell the agent to begin its last line with this. */
export const WAIT_MARKER = 'Waiting for you:';

const MARKED = new RegExp(`^[\\s*_>#-]*${WAIT_MARKER.slice(0, -1)}[*_]*:`, 'im');
const QUESTION = /[?？][*_)"\s]*$/;
const NEEDS_USER =
  /\b(?:(?:need|waiting (?:for|on)|await(?:ing)?) your \w+|I need you to|please (?:confirm|choose|provide|approve|clarify|tell me)|let me know (?:which|whether|how you))/i;
/** Asking leave to go on is what a loop is there to answer, and an offer of more work asks for nothing. */
const COURTESY =
  /\b(?:anything|something) else\b|\b(?:continue|proceed|go on|carry on|keep going|move on)(?: with (?:the )?(?:rest|next|remaining)\b.*)?\?|\b(?:want|like) me to\b(?!.* or )|\b(?:looks?|sounds?) (?:good|ok|right)\b|계속|続け|继续/i;
const CLAIMS_SUCCESS = /(?:^|[.!] )(?:all )?(?:done|finished|fixed|complete)[.!]|\ball (?:the )?tests (?:now )?pass/im;
const OPTION = /^\s*(?:[-*]|\(?(?:\d+|[a-z])[.)])\s/i;

/** Whether the agent's last message ends on something that only the user can answer. */
export function waitsForUser(message: string): boolean {
  const ending = message.slice(-2000);
  if (MARKED.test(ending)) return true;
  if (CLAIMS_SUCCESS.test(ending)) return false;
  const lines = ending.split('\n').filter((line) => line.trim());
  // A question may be followed by its options.
  const lastProse = lines.findLastIndex((line) => !OPTION.test(line));
  const closing = lines.slice(Math.max(0, lastProse)).flatMap((line) => line.split(/(?<=[.!?]) /));
  return closing.some((sentence) => (QUESTION.test(sentence) || NEEDS_USER.test(sentence)) && !COURTESY.test(sentence));
}
