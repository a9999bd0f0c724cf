import { join } from 'node:path';
import type { ClientId } from '../../base/names.ts';
import { readText } from '../../base/text-file.ts';
import { splitFrontmatter } from '../../clients/frontmatter.ts';

export interface Skill {
  name: string;
  path: string;
  body: string;
}

/** Read from the project, so that a team's edits to a skill hold for its keyword too. */
export function readSkill(root: string, client: ClientId, name: string): Skill | undefined {
  for (const dir of [`.${client}`, '.agents', '.claude']) {
    const path = `${dir}/skills/${name}/SKILL.md`;
    const text = readText(join(root, path));
    if (text !== undefined) return { name, path, body: splitFrontmatter(text.trimStart()).body.trim() };
  }
  return undefined;
}

/** Each skill in full while there is room, and after that by its path. */
export function skillTexts(skills: Skill[], characters: number): string[] {
  let room = characters;
  return skills.map(({ name, path, body }) => {
    if (body.length > room) return `Read ${path} now, and follow it as the ${name} skill.`;
    room -= body.length;
    return body;
  });
}
