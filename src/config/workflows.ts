import { section } from './fields.ts';

export const workflowSettings = { workflows: section({}) };
