// Reads the `amdhsa` settings.
import * as os from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';

export const SECTION = 'amdhsa';

const SERVER_KEYS = [
  'triple',
  'mcpu',
  'mattr',
  'llvm',
  'includeDirs',
  'defsyms',
  'defines',
  'lds',
  'strict',
  'rules',
  'registerHints',
];

/**
 * The settings that the user chose for a file or folder. Defaults are left out, because
 * whatever the server is sent wins over `.amdhsa-lsp.yaml`.
 */
export function serverSettings(scope: vscode.Uri | undefined): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration(SECTION, scope ?? null);
  const settings: Record<string, unknown> = {};
  for (const key of SERVER_KEYS) {
    const levels = configuration.inspect(key);
    const chosen = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
    const value = configuration.get(key);
    if (chosen !== undefined && value !== null && value !== '') settings[key] = value;
  }
  if (Array.isArray(settings.includeDirs)) {
    const folder = (scope && vscode.workspace.getWorkspaceFolder(scope)) ?? firstFolder();
    settings.includeDirs = settings.includeDirs.map((dir) => resolvePath(String(dir), folder));
  }
  return settings;
}

/** The program that the user chose: a path, or a bare name to find on `PATH`. */
export function configuredServer(): string | undefined {
  // VS Code hides an untrusted workspace's own value, as the manifest asks.
  const program = vscode.workspace.getConfiguration(SECTION).get<string | null>('server.path');
  if (!program) return undefined;
  if (path.basename(program) === program) return program;
  // Nor may a relative path in the user's settings reach a file of an untrusted workspace.
  return resolvePath(program, vscode.workspace.isTrusted ? firstFolder() : undefined);
}

function firstFolder(): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.workspaceFolders?.[0];
}

function resolvePath(written: string, folder: vscode.WorkspaceFolder | undefined): string {
  const expanded = written.replace(/^(~|\$\{userHome\})(?=[/\\]|$)/, () => os.homedir());
  if (!folder) return expanded;
  return path.resolve(folder.uri.fsPath, expanded.replace(/^\$\{workspaceFolder\}/, '.'));
}
