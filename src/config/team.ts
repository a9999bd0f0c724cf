import { section } from './fields.ts';

export const teamSettings = { team: section({}) };
