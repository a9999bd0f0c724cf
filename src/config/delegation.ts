import { section } from './fields.ts';

export const delegationSettings = { review: section({}), routing: section({}) };
