// The read-only editor for code objects: the kernel page, with the disassembly beside it.
import * as vscode from 'vscode';
import {
  binaryUri,
  indexAtCursor,
  DISASSEMBLY_SCHEME,
  disassemblyUri,
  positionFromProtocol,
  reveal,
} from './documents';
import { KernelWebview, targetOf } from './kernelWebview';
import { watchBinary } from './disassemblies';
import type { CodeObject, KernelView } from './protocol';
import { messageOf, type Server } from './server';
import type { PageAction } from './webview/messages';

const VIEW_TYPE = 'amdhsa.codeObject';

/** Opens a binary of any name, such as an object file or a library that holds a HIP bundle. */
export async function openCodeObject(binary?: vscode.Uri): Promise<void> {
  binary ??= (await vscode.window.showOpenDialog({ title: 'Open as AMDGPU Code Object' }))?.[0];
  if (binary) await vscode.commands.executeCommand('vscode.openWith', binary, VIEW_TYPE);
}

/** Whether `document` is the disassembly of a code object whose page is on the screen. */
export function isCodeObjectInView(document: vscode.Uri): boolean {
  if (document.scheme !== DISASSEMBLY_SCHEME) return false;
  const binary = binaryUri(document).toString();
  return vscode.window.tabGroups.all
    .map(({ activeTab }) => activeTab?.input)
    .some((input) => input instanceof vscode.TabInputCustom && input.uri.toString() === binary);
}

export class CodeObjectEditor {
  private readonly page: KernelWebview;
  private objects: string[] = [];
  private kernels: KernelView[] = [];
  private readonly selected = { object: 0, kernel: 0 };
  private currentArgument: number | null = null;
  /** Numbers the requests, so that a late answer does not replace a newer one. */
  private loads = 0;
  private isRead = false;
  /** Until the selected code object has been read, and its page is the active tab. */
  private owesDisassembly = true;
  private disposed = false;

  static register(extensionUri: vscode.Uri, server: Server): vscode.Disposable {
    const provider: vscode.CustomReadonlyEditorProvider = {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: ({ uri }, panel) => {
        void new CodeObjectEditor(uri, panel, extensionUri, server).load();
      },
    };
    return vscode.window.registerCustomEditorProvider(VIEW_TYPE, provider);
  }

  private constructor(
    private readonly binary: vscode.Uri,
    private readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    private readonly server: Server,
  ) {
    this.page = new KernelWebview(panel, extensionUri, (action) => this.act(action));
    const listeners = vscode.Disposable.from(
      watchBinary(binary, () => this.load()),
      server.onDidCheck(async (uri) => {
        if (uri.toString() === this.disassembly.toString()) await this.addChart();
      }),
      panel.onDidChangeViewState(() => this.showDisassembly()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor.document.uri.toString() !== this.disassembly.toString()) return;
        void this.follow(textEditor);
      }),
    );
    panel.onDidDispose(() => {
      this.disposed = true;
      listeners.dispose();
      void vscode.window.tabGroups.close(
        this.disassemblyTabs(() => true),
        true,
      );
    });
  }

  private get disassembly(): vscode.Uri {
    return disassemblyUri(this.binary, this.selected.object);
  }

  private async showDisassembly(): Promise<void> {
    if (this.disposed || !this.owesDisassembly || !this.isRead || !this.panel.active) return;
    this.owesDisassembly = false;
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument(this.disassembly),
      {
        viewColumn: this.disassemblyColumn(),
        preserveFocus: true,
      },
    );
    // Their titles are all alike, so only the selected code object keeps its tab.
    const others = this.disassemblyTabs(({ query }) => query !== this.disassembly.query);
    await vscode.window.tabGroups.close(others, true);
  }

  /** The nearest other column, so that a new one is made only if the page has the window to itself. */
  private disassemblyColumn(): vscode.ViewColumn {
    const own = this.panel.viewColumn ?? vscode.ViewColumn.One;
    const columns = vscode.window.tabGroups.all.map(({ viewColumn }) => viewColumn).sort();
    const nearest = columns.find((it) => it > own) ?? columns.filter((it) => it < own).at(-1);
    return nearest ?? vscode.ViewColumn.Beside;
  }

  private disassemblyTabs(isWanted: (uri: vscode.Uri) => boolean): vscode.Tab[] {
    const isOurs = (uri: vscode.Uri) =>
      uri.scheme === DISASSEMBLY_SCHEME && binaryUri(uri).toString() === this.binary.toString();
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) =>
          input instanceof vscode.TabInputText && isOurs(input.uri) && isWanted(input.uri),
      );
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    this.isRead = false;
    const answer = await this.read().catch(messageOf);
    if (load !== this.loads) return;
    if (typeof answer === 'string') {
      this.kernels = [];
      this.display(null, answer);
      return;
    }
    // A bundle holds the same kernels for each processor, though not always in one order.
    const shown = this.kernels[this.selected.kernel]?.name;
    ({ objects: this.objects, kernels: this.kernels } = answer);
    this.selected.kernel = Math.max(
      this.kernels.findIndex(({ name }) => name === shown),
      0,
    );
    this.isRead = true;
    this.display(null);
    await this.showDisassembly();
    await this.addChart();
  }

  private async read(): Promise<CodeObject> {
    if (this.binary.scheme !== 'file') throw new Error('Only a file on disk can be shown.');
    return this.server.codeObject(this.disassembly);
  }

  private display(currentArgument: number | null, message = 'This code object has no kernels.') {
    if (this.disposed) return;
    this.currentArgument = currentArgument;
    const binary = {
      object: { labels: this.objects, selected: this.selected.object },
      kernel: {
        labels: this.kernels.map(({ name, demangled }) => demangled ?? name),
        selected: this.selected.kernel,
      },
    };
    const kernel = this.kernels[this.selected.kernel];
    this.page.show(kernel ? { kernel, currentArgument, binary } : { message, binary });
  }

  /** The list of kernels comes without charts. One can be had once the server has read the disassembly. */
  private async addChart(): Promise<void> {
    const listed = this.kernels[this.selected.kernel];
    if (!listed) return;
    const position = positionFromProtocol(listed.location.range.start);
    const kernel = await this.server
      .kernelView({ uri: this.disassembly, position })
      .catch(() => null);
    if (kernel?.name !== listed.name || this.kernels[this.selected.kernel] !== listed) return;
    this.kernels[this.selected.kernel] = kernel;
    this.display(this.currentArgument);
  }

  private async follow(editor: vscode.TextEditor): Promise<void> {
    const cursor = { uri: this.disassembly, position: editor.selection.active };
    const kernel = await this.server.kernelView(cursor).catch(() => null);
    if (!kernel || !cursor.position.isEqual(editor.selection.active)) return;
    const { line } = kernel.location.range.start;
    const index = this.kernels.findIndex(({ location }) => location.range.start.line === line);
    if (index < 0) return;
    this.selected.kernel = index;
    this.kernels[index] = kernel;
    this.display(indexAtCursor(kernel.arguments, cursor));
  }

  private async act(action: PageAction): Promise<void> {
    if (action.type === 'select' && action.what === 'object') {
      this.selected.object = action.index;
      this.owesDisassembly = true;
      await this.load();
    } else if (action.type === 'select') {
      this.selected.kernel = action.index;
      this.display(null);
      await this.addChart();
    } else {
      const kernel = this.kernels[this.selected.kernel];
      const target = kernel && targetOf(action, kernel);
      if (!target) return;
      const position = positionFromProtocol(target.location.range.start);
      await reveal({ uri: this.disassembly, position }, this.disassemblyColumn());
    }
  }
}
