// The kernel panel beside a source file, which follows the cursor and edits.
import * as vscode from 'vscode';
import { isCodeObjectInView } from './codeObjectEditor';
import {
  type Cursor,
  indexAtCursor,
  isServed,
  positionFromProtocol,
  reveal,
  uriFromProtocol,
} from './documents';
import { selectProcessor } from './kernelCommands';
import { KernelWebview, targetOf } from './kernelWebview';
import type { KernelView } from './protocol';
import { messageOf, type Server } from './server';
import type { PageAction, PageState } from './webview/messages';

const VIEW_TYPE = 'amdhsa.kernelPanel';

export class KernelPanel implements vscode.Disposable {
  private open: { panel: vscode.WebviewPanel; page: KernelWebview } | undefined;
  /** The last place in a source file. It outlives the editor's focus, which the panel may take. */
  private cursor: Cursor | undefined;
  private kernel: KernelView | null = null;
  private refreshing = false;
  private outdated = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
  ) {
    const follow = () => {
      this.followActiveEditor();
      void this.refresh();
    };
    const refreshFor = (uris: readonly vscode.Uri[]) => {
      if (uris.some((uri) => this.follows(uri))) follow();
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(follow),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        refreshFor([document.uri]);
      }),
      // New diagnostics also mark the end of an analysis that a setting or an include caused.
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        refreshFor(uris);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (!this.follows(uri)) return;
        this.cursor = undefined;
        follow();
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => {
          this.adopt(panel);
          this.followActiveEditor();
          return this.refresh();
        },
      }),
    );
  }

  /** Shows the kernel at `cursor`, or else the one at the editor's own cursor. */
  async show(cursor?: Cursor): Promise<void> {
    if (cursor) await reveal(cursor, vscode.ViewColumn.Active);
    // A code object's own page follows the cursor in its disassembly.
    if (cursor && isCodeObjectInView(cursor.uri)) return;
    this.followActiveEditor();
    if (this.open) {
      this.open.panel.reveal(undefined, true);
    } else {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Kernel', place));
    }
    await this.refresh();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const page = new KernelWebview(panel, this.extensionUri, (action) => this.act(action));
    this.open = { panel, page };
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => (this.open = undefined));
  }

  private follows(uri: vscode.Uri): boolean {
    return uri.toString() === this.cursor?.uri.toString();
  }

  private followActiveEditor(): void {
    const editor = vscode.window.activeTextEditor;
    if (editor && isServed(editor.document)) {
      this.cursor = { uri: editor.document.uri, position: editor.selection.active };
    }
  }

  /** Keeps one request in flight, however fast the user types. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    if (this.refreshing) return;
    this.refreshing = true;
    while (this.outdated && this.open?.panel.visible) {
      this.outdated = false;
      const state = await this.load().catch((error: unknown) => ({ message: messageOf(error) }));
      this.display(state);
    }
    this.refreshing = false;
  }

  private async load(): Promise<PageState> {
    const { cursor } = this;
    if (!cursor) return { message: 'Open an AMDGPU assembly or metadata file to see its kernels.' };
    const kernel = await this.server.kernelView(cursor);
    if (!kernel) return { message: 'This file has no kernel metadata.' };
    return { kernel, currentArgument: indexAtCursor(kernel.arguments, cursor) };
  }

  private display(state: PageState): void {
    this.kernel = 'kernel' in state ? state.kernel : null;
    this.open?.page.show(state);
  }

  private async act(action: PageAction): Promise<void> {
    if (action.type === 'setProcessor' && this.cursor) {
      await selectProcessor(this.server, this.cursor);
      return;
    }
    const target = this.kernel && targetOf(action, this.kernel);
    if (!target) return;
    const { uri, range } = target.location;
    const place = { uri: uriFromProtocol(uri), position: positionFromProtocol(range.start) };
    await reveal(place, vscode.ViewColumn.One);
  }
}
