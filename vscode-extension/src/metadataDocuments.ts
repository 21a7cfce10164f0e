// A code object's metadata as a read-only YAML document.
import * as vscode from 'vscode';
import { METADATA_SCHEME } from './documents';
import type { Server } from './server';

/** `object` counts the code objects of a bundle from 0. */
export function metadataUri(binary: vscode.Uri, object: number): vscode.Uri {
  return binary.with({ scheme: METADATA_SCHEME, query: object > 0 ? `object=${object}` : '' });
}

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

export class MetadataDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(METADATA_SCHEME, this),
      vscode.workspace.onDidOpenTextDocument((document) => {
        if (document.uri.scheme === METADATA_SCHEME) this.opened(document);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.watchers.get(uri.toString())?.dispose();
        this.watchers.delete(uri.toString());
      }),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return (await this.server.codeObject(uri)).yaml;
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, ...this.watchers.values()).dispose();
  }

  private opened(document: vscode.TextDocument): void {
    const { uri, languageId } = document;
    if (languageId !== 'yaml') {
      // This closes the document and opens it again.
      void vscode.languages.setTextDocumentLanguage(document, 'yaml');
      return;
    }
    const watcher = watchBinary(uri.with({ scheme: 'file', query: '' }), () => {
      this.changed.fire(uri);
    });
    this.watchers.set(uri.toString(), watcher);
  }
}
