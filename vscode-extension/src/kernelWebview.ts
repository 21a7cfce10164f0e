// The extension's side of the kernel page, shared by the panel and the code object editor.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { KernelView } from './protocol';
import type { PageAction, PageState } from './webview/messages';

export class KernelWebview {
  private state: PageState = { message: 'Loading…' };

  constructor(
    private readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    onAction: (action: PageAction) => unknown,
  ) {
    const { webview } = panel;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = page(webview, dist);
    // The page is built anew each time that its tab comes to the front.
    webview.onDidReceiveMessage((message: PageAction | { type: 'ready' }) =>
      message.type === 'ready' ? webview.postMessage(this.state) : onAction(message),
    );
  }

  show(state: PageState): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    void this.panel.webview.postMessage(state);
  }
}

/** Holds nothing from the user's file: that arrives as messages, and becomes text nodes. */
function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = [
    `default-src 'none'`,
    `base-uri 'none'`,
    `form-action 'none'`,
    `style-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Kernel</title>
    <link rel="stylesheet" href="${address('panel.css')}">
  </head>
  <body><script nonce="${nonce}" src="${address('panel.js')}"></script></body>
</html>`;
}

/** What a click on the page leads to. */
export function targetOf(action: PageAction, kernel: KernelView) {
  if (action.type === 'revealLive') return kernel.registers?.live[action.point];
  if (action.type !== 'reveal') return undefined;
  return action.argument === null ? kernel : kernel.arguments[action.argument];
}
