// Finds the server program and makes sure that it runs.
import { execFile } from 'node:child_process';
import * as path from 'node:path';
import { promisify } from 'node:util';
import { configuredServer } from './settings';

const VERSION_TIMEOUT_MS = 30_000;

export interface Executable {
  command: string;
  /** Never the workspace, where Windows would look for a bare name first. */
  cwd: string;
  version: string;
}

/** Rejects with a message that tells the user what to do. */
export async function findServer(extensionPath: string): Promise<Executable> {
  const configured = configuredServer();
  const bundled = process.platform === 'win32' ? 'amdhsa-lsp.exe' : 'amdhsa-lsp';
  const command = configured ?? path.join(extensionPath, 'dist', bundled);
  try {
    return { command, cwd: extensionPath, version: await readVersion(command, extensionPath) };
  } catch (cause) {
    const remedy = configured
      ? 'Correct the setting amdhsa.server.path, or clear it to use the bundled server.'
      : `Install the .vsix for ${process.platform}-${process.arch}, or build amdhsa-lsp with cargo and set amdhsa.server.path to it.`;
    throw new Error(`Cannot start ${command}: ${describe(cause)}. ${remedy}`, { cause });
  }
}

async function readVersion(command: string, cwd: string): Promise<string> {
  const options = { cwd, timeout: VERSION_TIMEOUT_MS, windowsHide: true };
  const { stdout } = await promisify(execFile)(command, ['--version'], options);
  if (!stdout.startsWith('amdhsa-lsp ')) throw new Error('it is not amdhsa-lsp');
  return stdout.trim();
}

function describe(failure: unknown): string {
  const { code, message, stderr } = failure as NodeJS.ErrnoException & { stderr?: string };
  if (code === 'ENOENT') return 'it was not found';
  if (code === 'EACCES') return 'it is not executable';
  return (stderr?.trim() ? stderr : message).trim().replace(/\n.*/s, '');
}
