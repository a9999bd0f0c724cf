import { Refusal } from '../base/refusal.ts';
import { aspnet } from './aspnet.ts';
import { chromeExtension } from './chrome-extension.ts';
import { django } from './django.ts';
import { dotnet } from './dotnet.ts';
import { electron } from './electron.ts';
import { fastapi } from './fastapi.ts';
import { fastify } from './fastify.ts';
import { go } from './go.ts';
import { jvm } from './jvm.ts';
import { nextjs } from './nextjs.ts';
import { node } from './node.ts';
import type { Preset } from './preset.ts';
import { python } from './python.ts';
import { rails } from './rails.ts';
import { rust } from './rust.ts';
import { zenn } from './zenn.ts';

export const PRESETS: Preset[] = [
  aspnet,
  electron,
  nextjs,
  chromeExtension,
  fastify,
  fastapi,
  django,
  rails,
  zenn,
  node,
  python,
  dotnet,
  go,
  rust,
  jvm,
];

export function presetById(id: string): Preset {
  const preset = PRESETS.find((candidate) => candidate.id === id);
  if (preset) return preset;
  throw new Refusal(`There is no preset "${id}". Choose from: ${PRESETS.map((known) => known.id).join(', ')}.`);
}
