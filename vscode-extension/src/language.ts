// Gives AMDGPU colouring to assembly files that no other extension owns.
// The manifest claims no file extension, since `.s` belongs to every architecture.
import * as vscode from 'vscode';
import { ASSEMBLY_PATTERN } from './documents';

const UNOWNED = [
  { language: 'plaintext', pattern: ASSEMBLY_PATTERN },
  { language: 'plaintext', scheme: 'untitled' },
];

const AMDGPU_DIRECTIVE = /^[ \t]*\.(?:amdgcn_|amdgpu_|amdhsa_|amd_|hsa_code_object_)\w/m;

export function adoptUnownedAssembly(): vscode.Disposable {
  // Each document is adopted once, so that the user can switch it back to plain text.
  const adopted = new WeakSet<vscode.TextDocument>();

  function consider(document: vscode.TextDocument, range?: vscode.Range) {
    if (adopted.has(document) || vscode.languages.match(UNOWNED, document) === 0) return;
    if (AMDGPU_DIRECTIVE.test(document.getText(range))) {
      adopted.add(document);
      void vscode.languages.setTextDocumentLanguage(document, 'amdgpu');
    }
  }

  for (const document of vscode.workspace.textDocuments) consider(document);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      for (const { range, text } of contentChanges) {
        const lineAfter = range.start.line + text.split('\n').length;
        consider(document, new vscode.Range(range.start.line, 0, lineAfter, 0));
      }
    }),
  );
}
