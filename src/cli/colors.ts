import picocolors from 'picocolors';

// picocolors' own test turns colour on in CI and on Windows even for a pipe.
const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
export const colors = picocolors.createColors(
  !NO_COLOR && (isForced || (process.stdout.isTTY === true && TERM !== 'dumb' && FORCE_COLOR !== '0')),
);
