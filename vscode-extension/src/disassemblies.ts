// A code object's disassembly as a read-only document.
import * as vscode from 'vscode';
import { binaryUri, DISASSEMBLY_SCHEME } from './documents';
import type { Server } from './server';

/** Calls `listener` whenever a build rewrites, replaces or removes the file. */
export function watchBinary(binary: vscode.Uri, listener: () => unknown): vscode.Disposable {
  // The name itself would be read as a glob, and `[` or `{` in it would match nothing.
  const siblings = new vscode.RelativePattern(vscode.Uri.joinPath(binary, '..'), '*');
  const watcher = vscode.workspace.createFileSystemWatcher(siblings);
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
    event((uri) => uri.toString() === binary.toString() && listener());
  }
  return watcher;
}

export class Disassemblies implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(DISASSEMBLY_SCHEME, this),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => {
        if (uri.scheme !== DISASSEMBLY_SCHEME) return;
        const watcher = watchBinary(binaryUri(uri), () => {
          this.changed.fire(uri);
        });
        this.watchers.set(uri.toString(), watcher);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.watchers.get(uri.toString())?.dispose();
        this.watchers.delete(uri.toString());
      }),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return (await this.server.codeObject(uri)).text;
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, ...this.watchers.values()).dispose();
  }
}
