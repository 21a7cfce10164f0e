// The entry point: builds each part and registers the commands.
import * as vscode from 'vscode';
import { ACTION_COMMANDS, runAction } from './actionCommands';
import { CodeObjectEditor, openCodeObject } from './codeObjectEditor';
import { type Cursor, isSource, needsServer } from './documents';
import { insertKernel, selectProcessor } from './kernelCommands';
import { KernelPanel } from './kernelPanel';
import { LanguageAdopter } from './language';
import { Disassemblies } from './disassemblies';
import { Server } from './server';

let runningServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('AMDHSA', { log: true });
  const server = new Server(context, log);
  const panel = new KernelPanel(context.extensionUri, server);
  // In other editors the server runs these alone; here they get a richer interface.
  server.commandOverrides
    .set('amdhsa.showOccupancy', (cursor) => panel.show(cursor))
    .set('amdhsa.setProcessor', (cursor) => selectProcessor(server, cursor))
    .set('amdhsa.newKernel', (cursor) => insertKernel(server, cursor));

  const startIfNeeded = (document: vscode.TextDocument) => {
    if (needsServer(document)) server.start();
  };

  runningServer = server;
  context.subscriptions.push(
    log,
    server,
    panel,
    new Disassemblies(server),
    new LanguageAdopter(server),
    CodeObjectEditor.register(context.extensionUri, server),
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    vscode.commands.registerCommand('amdhsa.restartServer', () => server.restart()),
    vscode.commands.registerCommand('amdhsa.showLog', () => {
      log.show();
    }),
    vscode.commands.registerCommand('amdhsa.openCodeObject', openCodeObject),
    vscode.commands.registerCommand('amdhsa.showKernelPanel', () => panel.show()),
    registerAtCursor('amdhsa.insertKernel', (cursor) => insertKernel(server, cursor)),
    registerAtCursor('amdhsa.selectProcessor', (cursor) => selectProcessor(server, cursor)),
    ...Object.entries(ACTION_COMMANDS).map(([command, action]) =>
      registerAtCursor(command, (cursor) => runAction(action, cursor)),
    ),
  );
  vscode.workspace.textDocuments.forEach(startIfNeeded);
}

export function deactivate(): Promise<void> | undefined {
  return runningServer?.stop();
}

function registerAtCursor(command: string, action: (cursor: Cursor) => Promise<void>) {
  return vscode.commands.registerCommand(command, async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.isUntitled && editor.document.languageId === 'plaintext') {
      await vscode.languages.setTextDocumentLanguage(editor.document, 'amdgpu');
    }
    if (!editor || !isSource(editor.document)) {
      void vscode.window.showInformationMessage('Open an assembly file, such as kernel.s, first.');
      return;
    }
    await action({ uri: editor.document.uri, position: editor.selection.active });
  });
}
