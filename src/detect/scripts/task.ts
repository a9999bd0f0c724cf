/** A package script, make target, just recipe or shell script, as the text that it runs. */
export interface Task {
  dir: string;
  script: string;
  /** A package script's name. */
  name?: string;
}

/** What a command hands over to. With no tasks and nothing missing, its work is out of sight. */
export interface Call {
  tasks: Task[];
  /** A sentence that says what it names in vain. */
  missing?: string;
}

/** A task runner's file: the shell text of each task by name, calls to other tasks included. */
export type Tasks = Map<string, { script: string; needsArguments?: boolean }>;
