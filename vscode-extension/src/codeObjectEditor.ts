// The read-only editor for code objects: the kernel page, with the metadata beside it.
import * as vscode from 'vscode';
import { indexAtCursor, positionFromProtocol, reveal } from './documents';
import { KernelWebview } from './kernelWebview';
import { type MetadataDocuments, metadataUri, watchBinary } from './metadataDocuments';
import type { KernelView } from './protocol';
import { messageOf } from './server';
import type { PageAction } from './webview/messages';

const VIEW_TYPE = 'amdhsa.codeObject';

/** Opens a binary of any name, such as an object file or a library that holds a HIP bundle. */
export async function openCodeObject(binary?: vscode.Uri): Promise<void> {
  binary ??= (await vscode.window.showOpenDialog({ title: 'Open as AMDGPU Code Object' }))?.[0];
  if (binary) await vscode.commands.executeCommand('vscode.openWith', binary, VIEW_TYPE);
}

export class CodeObjectEditor {
  private readonly page: KernelWebview;
  private readonly yaml: vscode.Uri;
  private kernels: KernelView[] = [];
  private selected = 0;
  private disposed = false;

  static register(extensionUri: vscode.Uri, metadata: MetadataDocuments): vscode.Disposable {
    const provider: vscode.CustomReadonlyEditorProvider = {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: ({ uri }, panel) => {
        void new CodeObjectEditor(uri, panel, extensionUri, metadata).open();
      },
    };
    return vscode.window.registerCustomEditorProvider(VIEW_TYPE, provider);
  }

  private constructor(
    private readonly binary: vscode.Uri,
    private readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    private readonly metadata: MetadataDocuments,
  ) {
    this.yaml = metadataUri(binary);
    this.page = new KernelWebview(panel, extensionUri, (action) => this.act(action));
    const listeners = vscode.Disposable.from(
      watchBinary(binary, () => this.load()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor.document.uri.toString() !== this.yaml.toString()) return;
        this.follow(textEditor.selection.active);
      }),
    );
    panel.onDidDispose(() => {
      this.disposed = true;
      listeners.dispose();
    });
  }

  private async open(): Promise<void> {
    if (!(await this.load())) return;
    const document = await vscode.workspace.openTextDocument(this.yaml);
    if (this.disposed || !this.panel.active) return;
    await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  /** Whether the binary could be read. If not, the page says why. */
  private async load(): Promise<boolean> {
    try {
      if (this.binary.scheme !== 'file') throw new Error('Only a file on disk can be shown.');
      this.kernels = (await this.metadata.read(this.binary)).kernels;
      if (this.selected >= this.kernels.length) this.selected = 0;
      this.display(null);
      return true;
    } catch (error) {
      this.kernels = [];
      if (!this.disposed) this.page.show({ message: messageOf(error) });
      return false;
    }
  }

  private display(currentArgument: number | null): void {
    if (this.disposed) return;
    const kernel = this.kernels[this.selected];
    if (!kernel) {
      this.page.show({ message: 'This code object has no kernels.' });
      return;
    }
    const choices = this.kernels.map(({ name, processor }) => ({ name, processor }));
    this.page.show({ kernel, currentArgument, binary: { choices, selected: this.selected } });
  }

  private follow(position: vscode.Position): void {
    if (this.kernels.length === 0) return;
    // Keys are sorted in a note, so a kernel's arguments come before its name.
    const firstLine = ({ location, arguments: [first] }: KernelView) =>
      Math.min(location.range.start.line, first?.location.range.start.line ?? Infinity);
    const index = this.kernels.findLastIndex((kernel) => firstLine(kernel) <= position.line);
    this.selected = Math.max(index, 0);
    const { arguments: args = [] } = this.kernels[this.selected] ?? {};
    this.display(indexAtCursor(args, { uri: this.yaml, position }));
  }

  private async act(action: PageAction): Promise<void> {
    if (action.type === 'selectKernel') {
      this.selected = action.index;
      this.display(null);
    } else if (action.type === 'reveal') {
      const kernel = this.kernels[this.selected];
      const target = action.argument === null ? kernel : kernel?.arguments[action.argument];
      if (!target) return;
      const position = positionFromProtocol(target.location.range.start);
      await reveal({ uri: this.yaml, position }, vscode.ViewColumn.Beside);
    }
  }
}
