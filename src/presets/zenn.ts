import type { Preset } from './preset.ts';

export const zenn: Preset = {
  id: 'zenn',
  label: 'Zenn articles',
  ecosystem: 'node',
  signals: [
    { dependencies: ['zenn-cli'], dev: true },
    { file: /(?<=^|\/)articles\/[^/]+\.md$/, holds: /^type: *["']?(?:tech|idea)\b/m },
  ],
  nestedCodeIsSamples: true,
  profile: {
    keep: "the argument, the outline, the author's voice",
    handOff: 'fact checks, running samples, proofreading',
    look: 'read the article in the preview; check images, embeds and front matter warnings',
    risks: [
      'Setting `published: true` is a publish: the next push makes it public',
      'The file name is the URL: a rename creates a second article',
      'Samples, logs and screenshots can leak secrets or private names',
      'Readers copy code and trust figures: check each one',
    ],
    blockers: ['A sample or claim that nobody checked', 'A published slug renamed'],
    manualGates: ['Publishing or scheduling', "Changing a book's price"],
  },
  checklist: {
    paths: ['**/articles/**', '**/books/**'],
    items: [
      'Write drafts with `published: false`. Once pushed to the linked branch, `published: true` makes the piece public, and so does every later edit to it.',
      'The file name is the slug: 12 to 50 characters of `a-z`, `0-9`, `-` and `_`. Renaming a published file creates a second article, and deleting it does not unpublish.',
      'Front matter has a `title`, one `emoji`, a `type` of `tech` or `idea`, and at most five `topics`. Leave `published_at` to the author.',
      'Run each code sample and name the versions. Link the source of each figure or quotation. Never invent a result or an experience of the author.',
      'Remove tokens, internal URLs, personal paths and client names from text, logs and screenshots. Drafts in a public repository are public too.',
      "Keep the author's language, tone and terms. Start headings at level two, and give images alt text and a path from the repository's root.",
      'In a book, keep the chapter list in step with the chapter files. Do not change the price or which chapters are free.',
    ],
  },
  publishEdits: [
    { paths: ['**/articles/*.md', '**/books/*/config.{yaml,yml}'], line: '^published:\\s*(true|True|TRUE)\\b' },
  ],
};
