// Gives AMDGPU colouring to assembly files that no other extension owns.
// The manifest does not claim `.s`, which belongs to every architecture.
import * as vscode from 'vscode';
import { ASSEMBLY_PATTERN } from './documents';
import type { Server } from './server';

const UNOWNED = [
  { language: 'plaintext', pattern: ASSEMBLY_PATTERN },
  { language: 'plaintext', scheme: 'untitled' },
];

const AMDGPU_DIRECTIVE = /^[ \t]*\.(?:amdgcn_|amdgpu_|amdhsa_|amd_|hsa_code_object_)\w/m;

/** An edit that moves the cursor has done so by then. */
const CURSOR_DELAY_MS = 300;

export class LanguageAdopter implements vscode.Disposable {
  /** Each document is adopted once, so that the user can switch it back to plain text. */
  private readonly adopted = new WeakSet<vscode.TextDocument>();
  /** Those that are known to be ours, but in which a directive is still being typed. */
  private readonly due = new WeakSet<vscode.TextDocument>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    const opened = (document: vscode.TextDocument) => {
      if (this.isCandidate(document) && AMDGPU_DIRECTIVE.test(document.getText())) {
        this.adopt(document);
      }
    };
    vscode.workspace.textDocuments.forEach(opened);
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(opened),
      vscode.workspace.onDidChangeTextDocument((change) => {
        this.edited(change);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.adoptIfDue(textEditor.document);
      }),
      server.onDidCheck((uri) => this.checked(uri)),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private edited({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!this.isCandidate(document)) return;
    const hasDirective = contentChanges.some(({ range, text }) => {
      const lineAfter = range.start.line + text.split('\n').length;
      const lines = new vscode.Range(range.start.line, 0, lineAfter, 0);
      return AMDGPU_DIRECTIVE.test(document.getText(lines));
    });
    if (!hasDirective) return;
    this.due.add(document);
    setTimeout(() => {
      this.adoptIfDue(document);
    }, CURSOR_DELAY_MS);
  }

  /** A file of macros has no directive, and only the server knows what includes it. */
  private async checked(uri: vscode.Uri): Promise<void> {
    const document = vscode.workspace.textDocuments.find(
      (open) => open.uri.toString() === uri.toString(),
    );
    if (!document || !this.isCandidate(document) || this.due.has(document)) return;
    if (!(await this.server.isAssembly(uri).catch(() => false))) return;
    this.due.add(document);
    this.adoptIfDue(document);
  }

  /** A change of language closes the list of completions, so it waits until the cursor has left the directive. */
  private adoptIfDue(document: vscode.TextDocument): void {
    if (!this.due.has(document) || !this.isCandidate(document)) return;
    const editor = vscode.window.activeTextEditor;
    const line = editor?.document === document ? document.lineAt(editor.selection.active).text : '';
    const isTyping = document.isDirty && /^\s*\.(amd|hsa)/.test(line);
    if (!isTyping) this.adopt(document);
  }

  private adopt(document: vscode.TextDocument): void {
    this.adopted.add(document);
    void vscode.languages.setTextDocumentLanguage(document, 'amdgpu');
  }

  private isCandidate(document: vscode.TextDocument): boolean {
    const isUnowned = vscode.languages.match(UNOWNED, document) > 0;
    return isUnowned && !document.isClosed && !this.adopted.has(document);
  }
}
