// Puts the server's code actions in the command palette, where one that does not apply says why.
import * as vscode from 'vscode';
import type { Cursor } from './documents';

interface ActionCommand {
  /** LSP has no name for an action but its title. */
  title: RegExp;
  /** What to say when it is not on offer. */
  absence: string;
}

export const ACTION_COMMANDS: Record<string, ActionCommand> = {
  'amdhsa.layOutArguments': {
    title: /^Lay out arguments/,
    absence: 'Nothing to lay out: the cursor is in no kernel, or its arguments are in place.',
  },
  'amdhsa.writeEntry': {
    title: /^Write (a|the) metadata entry/,
    absence: 'Put the cursor in a descriptor that has no metadata entry.',
  },
  'amdhsa.writeDescriptor': {
    title: /^Write (a|the) descriptor/,
    absence: 'Put the cursor in a metadata entry that has no descriptor.',
  },
  'amdhsa.writeHostStruct': {
    title: /^Write a C struct/,
    absence: 'Put the cursor in the metadata entry of a kernel whose offsets are all known.',
  },
  'amdhsa.upgrade': {
    title: /^Upgrade to code object V5/,
    absence:
      'Put the cursor in the metadata of a code object V2 source. If it is there, "amdhsa-lsp upgrade" says what is in the way.',
  },
  'amdhsa.respell': {
    title: /^Respell the whole file/,
    absence: 'No line is spelt for another generation, or the file names no processor.',
  },
  'amdhsa.setRegisterCounts': {
    title: /^Set the register counts/,
    absence:
      'Put the cursor in a descriptor or a metadata entry whose counts differ from its code.',
  },
  'amdhsa.allowRule': {
    title: /^Allow `/,
    absence: 'Put the cursor on a warning or a hint.',
  },
  'amdhsa.fixAll': {
    title: /^Apply all safe fixes/,
    absence: 'No problem in this file has a safe fix.',
  },
};

export async function runAction({ title, absence }: ActionCommand, cursor: Cursor): Promise<void> {
  const offered = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    'vscode.executeCodeActionProvider',
    cursor.uri,
    new vscode.Range(cursor.position, cursor.position),
  );
  const choices = offered
    .filter((action) => title.test(action.title))
    .map((action) => ({ label: action.title, action }));
  if (choices.length === 0) {
    void vscode.window.showInformationMessage(absence);
    return;
  }
  const chosen = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
  const { edit, command } = chosen?.action ?? {};
  if (edit && !(await vscode.workspace.applyEdit(edit))) return;
  if (command) {
    await vscode.commands.executeCommand(
      command.command,
      ...((command.arguments ?? []) as unknown[]),
    );
  }
}
