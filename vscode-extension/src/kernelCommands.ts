// The dialogues of "New Kernel" and "Set Processor". The server makes the edits.
import * as vscode from 'vscode';
import type { Cursor } from './documents';
import { messageOf, type Server, withoutLinks } from './server';
import { SECTION } from './settings';

const EXAMPLE_SIGNATURE = 'saxpy(float a, const float* x, float* y, int n)';
const SIGNATURE_PROMPT = 'A C-like signature: scalars, vectors, pointers, __local and __constant.';

export async function insertKernel(server: Server, cursor: Cursor): Promise<void> {
  let signature = await askSignature(EXAMPLE_SIGNATURE);
  if (signature === undefined) return;
  const processor =
    (await server.kernelView(cursor))?.processor ??
    (await pickProcessor(server, cursor, 'New Kernel'));
  if (processor === undefined) return;

  while (signature !== undefined) {
    try {
      await server.execute('amdhsa.newKernel', cursor, signature, processor);
      return;
    } catch (error) {
      signature = await askSignature(signature, messageOf(error));
    }
  }
}

export async function selectProcessor(server: Server, cursor: Cursor): Promise<void> {
  const title = 'Set Processor';
  const processor = await pickProcessor(server, cursor, title);
  if (processor === undefined) return;

  const saveSetting = (target: vscode.ConfigurationTarget) =>
    vscode.workspace.getConfiguration(SECTION, cursor.uri).update('mcpu', processor, target);
  const inFile = {
    label: 'This file',
    description: 'writes the target into the source',
    apply: () => server.execute('amdhsa.setProcessor', cursor, processor),
  };
  const inFolder = {
    label: 'This workspace folder',
    description: 'sets amdhsa.mcpu, and leaves the source alone',
    apply: () => saveSetting(vscode.ConfigurationTarget.WorkspaceFolder),
  };
  const everywhere = {
    label: 'Every workspace',
    description: 'sets amdhsa.mcpu in your user settings',
    apply: () => saveSetting(vscode.ConfigurationTarget.Global),
  };
  const hasFolder = vscode.workspace.getWorkspaceFolder(cursor.uri) !== undefined;
  const place = await vscode.window.showQuickPick([inFile, hasFolder ? inFolder : everywhere], {
    title,
    placeHolder: `Where does ${processor} apply?`,
  });
  await place?.apply();
}

/** A refused signature comes back with the reason, to be mended rather than typed again. */
function askSignature(value: string, refusal?: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'New Kernel',
    prompt: withoutLinks(refusal ?? SIGNATURE_PROMPT),
    value,
    ignoreFocusOut: true,
  });
}

/** Those that accept the file's instructions come first. */
async function pickProcessor(
  server: Server,
  cursor: Cursor,
  title: string,
): Promise<string | undefined> {
  const [all, fitting] = await Promise.all([server.processors(), server.fittingProcessors(cursor)]);
  const isGeneric = ({ name }: { name: string }) => name.endsWith('-generic');
  const group = (heading: string, fits: boolean): vscode.QuickPickItem[] => [
    { label: heading, kind: vscode.QuickPickItemKind.Separator },
    ...all
      .filter(({ name }) => fitting.includes(name) === fits)
      .sort((one, other) => Number(isGeneric(one)) - Number(isGeneric(other)))
      .map(({ name, description }) => ({ label: name, description })),
  ];
  const items = [...group('fit this file', true), ...group('others', false)];
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'The processor that you assemble for',
    matchOnDescription: true,
  });
  return picked?.label;
}
