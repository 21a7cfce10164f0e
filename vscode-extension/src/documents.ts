// Which documents the server sees, and places in them.
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient';

/** The scheme of a code object's read-only disassembly. */
export const DISASSEMBLY_SCHEME = 'amdhsa-disassembly';
/** The server knows that document by the binary's path. This gives it a title and a language. */
const DISASSEMBLY_SUFFIX = '.amdgpu.s';

export const ASSEMBLY_PATTERN = '**/*.{s,S,asm,inc,gcn,amdgcn}';

// By pattern, not by language, since any other extension may own `.s`.
const SOURCES = [
  { scheme: 'file', pattern: ASSEMBLY_PATTERN },
  { scheme: 'file', pattern: '**/*.{yaml,yml,json}' },
  { scheme: 'file', language: 'amdgpu' },
  { scheme: 'untitled', language: 'amdgpu' },
];

export const DOCUMENT_SELECTOR = [...SOURCES, { scheme: DISASSEMBLY_SCHEME }];

export interface Cursor {
  uri: vscode.Uri;
  position: vscode.Position;
}

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENT_SELECTOR, document) > 0;
}

/** JSON is in every project and is seldom metadata, so its name alone starts no server. */
export function needsServer(document: vscode.TextDocument): boolean {
  const isJson = document.uri.path.endsWith('.json');
  return isSource(document) && (!isJson || /"amdhsa\.(kernels|version)"/.test(document.getText()));
}

/** `object` counts the code objects of a bundle from 0. */
export function disassemblyUri(binary: vscode.Uri, object: number): vscode.Uri {
  const query = object > 0 ? `object=${object}` : '';
  return binary.with({ scheme: DISASSEMBLY_SCHEME, path: binary.path + DISASSEMBLY_SUFFIX, query });
}

export function binaryUri(disassembly: vscode.Uri): vscode.Uri {
  const path = disassembly.path.slice(0, -DISASSEMBLY_SUFFIX.length);
  return disassembly.with({ scheme: 'file', path, query: '' });
}

export function uriToProtocol(uri: vscode.Uri): string {
  const sent = uri.scheme === DISASSEMBLY_SCHEME ? uri.with({ path: binaryUri(uri).path }) : uri;
  return sent.toString();
}

export function uriFromProtocol(text: string): vscode.Uri {
  const uri = vscode.Uri.parse(text);
  return uri.scheme === DISASSEMBLY_SCHEME
    ? uri.with({ path: uri.path + DISASSEMBLY_SUFFIX })
    : uri;
}

/** Reads the `[uri, position]` that begins the arguments of every server command. */
export function cursorFromProtocol(uri: unknown, position: unknown): Cursor {
  if (typeof uri !== 'string' || !lsp.Position.is(position)) {
    throw new Error('This command takes a document URI and a position.');
  }
  return { uri: uriFromProtocol(uri), position: positionFromProtocol(position) };
}

export function cursorToProtocol({ uri, position }: Cursor): [string, lsp.Position] {
  return [uriToProtocol(uri), { line: position.line, character: position.character }];
}

export function positionFromProtocol({ line, character }: lsp.Position): vscode.Position {
  return new vscode.Position(line, character);
}

/** The index of the last item whose lines hold the cursor; exact columns break a tie. */
export function indexAtCursor(items: { location: lsp.Location }[], cursor: Cursor): number | null {
  const uri = cursor.uri.toString();
  const { line, character } = cursor.position;
  let found: number | null = null;
  for (const [index, { location }] of items.entries()) {
    const { start, end } = location.range;
    if (line < start.line || line > end.line) continue;
    if (uriFromProtocol(location.uri).toString() !== uri) continue;
    if (found === null || line > start.line || character >= start.character) found = index;
  }
  return found;
}

/** Moves the cursor there, in the editor that already shows the document if there is one. */
export async function reveal({ uri, position }: Cursor, otherwise: vscode.ViewColumn) {
  const visible = vscode.window.visibleTextEditors.find(
    (editor) => editor.document.uri.toString() === uri.toString(),
  );
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri), {
    viewColumn: visible?.viewColumn ?? otherwise,
    selection: new vscode.Range(position, position),
  });
}
