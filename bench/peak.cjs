// Preloaded into each Node process of a case, to note its peak memory in KiB.
process.on('exit', () => {
  require('node:fs').appendFileSync(process.env.PEAK_FILE, `${process.resourceUsage().maxRSS}\n`);
});
