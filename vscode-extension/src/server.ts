// Starts, restarts and talks to the language server.
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient/node';
import {
  type Cursor,
  cursorFromProtocol,
  cursorToProtocol,
  DOCUMENT_SELECTOR,
  uriFromProtocol,
  uriToProtocol,
} from './documents';
import { type Executable, findServer } from './executable';
import type { CodeObject, KernelView, Processor } from './protocol';
import { configuredServer, SECTION, serverSettings } from './settings';

export class Server implements vscode.Disposable {
  /** Replaces a server command that comes with no more than its `[uri, position]`. */
  readonly commandOverrides = new Map<string, (cursor: Cursor) => Promise<void>>();
  private readonly checked = new vscode.EventEmitter<vscode.Uri>();
  /** Fires for each list of diagnostics, an empty one too. */
  readonly onDidCheck = this.checked.event;
  /** Undefined until a file needs the server. A failed start stays rejected until a restart. */
  private client: Promise<lsp.LanguageClient> | undefined;
  private program = configuredServer();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = vscode.Disposable.from(
      this.checked,
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration(SECTION)) await this.followSettings();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.followSettings()),
    );
  }

  /** Starts the server unless that has been tried already. */
  start(): void {
    void this.connect();
  }

  async restart(): Promise<void> {
    this.client = this.launchAfter(this.stop());
    await Promise.allSettled([this.client]);
  }

  async stop(): Promise<void> {
    const stopping = this.client;
    this.client = undefined;
    // A server that never started, or that hangs and is killed, counts as stopped too.
    await Promise.allSettled([stopping?.then((client) => client.dispose())]);
  }

  async kernelView(cursor: Cursor): Promise<KernelView | null> {
    const [uri, position] = cursorToProtocol(cursor);
    const client = await this.connect();
    return client.sendRequest('amdhsa/kernelView', { textDocument: { uri }, position });
  }

  /** Whether it is AMDGPU assembly, by its own text or by a file that includes it. */
  async isAssembly(document: vscode.Uri): Promise<boolean> {
    const client = await this.connect();
    const textDocument = { uri: uriToProtocol(document) };
    return (
      (await client.sendRequest<boolean | null>('amdhsa/isAssembly', { textDocument })) ?? false
    );
  }

  async fittingProcessors(cursor: Cursor): Promise<string[]> {
    const [uri] = cursorToProtocol(cursor);
    const client = await this.connect();
    const params = { textDocument: { uri } };
    return (await client.sendRequest<string[] | null>('amdhsa/fittingProcessors', params)) ?? [];
  }

  async codeObject(disassembly: vscode.Uri): Promise<CodeObject> {
    const client = await this.connect();
    return client.sendRequest('amdhsa/codeObject', { uri: uriToProtocol(disassembly) });
  }

  async processors(): Promise<Processor[]> {
    const client = await this.connect();
    return client.sendRequest('amdhsa/processors');
  }

  async execute(command: string, cursor: Cursor, ...rest: string[]): Promise<void> {
    const client = await this.connect();
    await client.sendRequest(lsp.ExecuteCommandRequest.type, {
      command,
      arguments: [...cursorToProtocol(cursor), ...rest],
    });
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async followSettings(): Promise<void> {
    if (this.client && this.program !== configuredServer()) return this.restart();
    const client = await this.client?.catch(() => undefined);
    // The server then asks for the settings of each folder.
    await client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: {} });
  }

  private connect(): Promise<lsp.LanguageClient> {
    return (this.client ??= this.launchAfter(Promise.resolve()));
  }

  private launchAfter(previousStopped: Promise<void>): Promise<lsp.LanguageClient> {
    this.program = configuredServer();
    const launched = previousStopped.then(async () => {
      const executable = await findServer(this.context.extensionPath);
      this.log.info(`Starting ${executable.version} from ${executable.command}`);
      const client = this.createClient(executable);
      await client.start();
      return client;
    });
    launched.catch((error: unknown) => this.reportFailure(messageOf(error)));
    return launched;
  }

  private createClient({ command, cwd }: Executable): lsp.LanguageClient {
    return new lsp.LanguageClient(
      SECTION,
      'AMDHSA',
      { command, transport: lsp.TransportKind.stdio, options: { cwd } },
      {
        documentSelector: DOCUMENT_SELECTOR,
        outputChannel: this.log,
        uriConverters: { code2Protocol: uriToProtocol, protocol2Code: uriFromProtocol },
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => {
            next(uri, diagnostics);
            this.checked.fire(uri);
          },
          executeCommand: (command, args: unknown[], next): unknown => {
            const override = args.length === 2 ? this.commandOverrides.get(command) : undefined;
            return override ? override(cursorFromProtocol(args[0], args[1])) : next(command, args);
          },
          workspace: {
            configuration: ({ items }) =>
              items.map(({ section, scopeUri }) =>
                section === SECTION
                  ? serverSettings(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)
                  : null,
              ),
          },
        },
      },
    );
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    const choice = await vscode.window.showErrorMessage(
      withoutLinks(message),
      'Open Settings',
      'Show Log',
    );
    if (choice === 'Show Log') this.log.show();
    if (choice === 'Open Settings') {
      await vscode.commands.executeCommand('workbench.action.openSettings', 'amdhsa.server.path');
    }
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications and input prompts turn `[text](command:…)` into a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
