import type { CommentStyle } from '../formats/block.ts';
import type { Json } from '../formats/json-value.ts';
import type { TomlValue } from '../formats/toml.ts';

export type { Json };

/** Something of ours inside a JSON file that the user shares. `at` is a path of keys from the top. */
export type JsonEntry =
  /** A key and its value. Where the user has set the key, theirs stays. */
  | { kind: 'key'; at: string[]; value: Json }
  /**
   * An item of the array at `at`. `id` identifies it across versions, and defaults to its value. Our items keep the
   * order in which they are wanted: in a deny list an exception must follow the rule that it narrows. They go after
   * the user's items, or before them with `first`.
   */
  | { kind: 'item'; at: string[]; value: Json; id?: string; first?: boolean };

/** Keys of one TOML table, or of the top level where `table` is empty. Where the user has set a key, theirs stays. */
export interface TomlTable {
  table: string[];
  values: Record<string, TomlValue>;
}

type Content =
  /** The user's from the moment it is written: only `--force` replaces it. A `personal` one is git-ignored. */
  | { kind: 'seed'; text: string; personal?: boolean }
  /** Ours, with the user's edits merged on upgrade. */
  | { kind: 'managed'; text: string }
  /** Ours alone, and replaced. */
  | { kind: 'generated'; text: string }
  /**
   * One marked block in the user's file. A new block goes under line `below`; without that it goes last, or first
   * where it would end past `withinBytes`. `name` tells it from the blocks of other installs in the same file.
   */
  | { kind: 'block'; text: string; comment: CommentStyle; withinBytes?: number; below?: number; name?: string }
  /** Marked blocks in a TOML file, placed so that it stays valid. */
  | { kind: 'toml'; tables: TomlTable[] }
  /** Entries in a JSON file. `comments` says that the file's reader accepts comments and trailing commas. */
  | { kind: 'entries'; entries: JsonEntry[]; comments?: boolean };

/** What an install wants at one path. Text has LF line endings and a final newline. */
export type Wanted = { path: string } & Content;

/** A read-only look at the project, for deciding what to want. Paths are from its root, with forward slashes. */
export interface ProjectView {
  /** The project's real, absolute path. */
  root: string;
  exists(path: string): boolean;
  /** The text without a BOM and with LF line endings, or undefined where the file is absent. */
  read(path: string): string | undefined;
  /** Where the path leads once links are followed. */
  realPath(path: string): string;
  /** The names in a folder; none where it is absent. */
  list(dir: string): string[];
  /** The files that git tracks under these globs; none outside a repository. */
  tracked(globs: readonly string[]): string[];
}
