// A real VS Code: code-server with the .vsix installed, on loopback, shown in headless Chromium.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { type Browser, chromium, type Page } from 'playwright-core';
import type * as vscode from 'vscode';
import type { Call, Reply } from '../driver/driver';
import { builtFile, eventually, EXTENSION_ROOT, PATIENCE_MS, which } from './support';

const SETTINGS = {
  'breadcrumbs.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

// Playwright passes the flags that stop Chromium's background traffic; this stops the rest.
const LOOPBACK_ONLY =
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost';

const SERVE = [
  '--bind-addr',
  '127.0.0.1:0',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-proxy',
];

export class CodeServer {
  // The launcher from conda-forge splits its arguments at spaces, so it is given only paths in here.
  readonly home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'amdhsa-')));
  page!: Page;
  private readonly password = crypto.randomUUID();
  private readonly driverServer = createServer();
  private readonly replies = new EventEmitter();
  private readonly children: ChildProcess[] = [];
  private browser: Browser | undefined;
  private driver!: Socket;
  private output = '';
  private lastCall = 0;

  /** Writes a file under `home`, and returns its path. */
  write(name: string, content: string | Buffer): string {
    const file = path.join(this.home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  async start(workspaceFile: string, { trusted }: { trusted: boolean }): Promise<void> {
    // Ctrl+C does not reach another process group. Playwright turns it into an exit.
    process.once('exit', () => this.kill());
    await this.installExtensions();
    this.driverServer.listen(path.join(this.home, 'driver.sock'));
    const connection = once(this.driverServer, 'connection') as Promise<[Socket]>;

    this.spawn(...SERVE, ...(trusted ? ['--disable-workspace-trust'] : []));
    const origin = await eventually(() => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(this.output)?.[1];
      assert.ok(address, `code-server did not start:\n${this.output}`);
      return address;
    });

    this.browser = await chromium.launch({
      executablePath: which('chromium'),
      args: ['--disable-gpu', '--disable-quic', LOOPBACK_ONLY],
      chromiumSandbox: process.getuid?.() !== 0,
    });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 800 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.request.post(`${origin}/login`, { form: { password: this.password } });
    await this.page.goto(`${origin}/?workspace=${encodeURIComponent(workspaceFile)}`, {
      waitUntil: 'commit',
    });

    [this.driver] = await connection;
    createInterface(this.driver).on('line', (line) => {
      const reply = JSON.parse(line) as Reply;
      this.replies.emit(String(reply.id), reply);
    });
  }

  /** Runs `action` in the extension host. It is sent as text, so it sees only its arguments. */
  async call<Args extends unknown[], Result>(
    action: (api: typeof vscode, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    const call: Call = { id: ++this.lastCall, source: action.toString(), args };
    this.driver.write(`${JSON.stringify(call)}\n`);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const [reply] = (await once(this.replies, String(call.id), { signal })) as [Reply];
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply.value as Awaited<Result>;
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    this.driverServer.close();
    await Promise.all(this.kill().map((child) => once(child, 'exit')));
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Returns the children that were still running. */
  private kill(): ChildProcess[] {
    return this.children.filter(
      ({ pid, exitCode, signalCode }) =>
        pid !== undefined && (exitCode ?? signalCode) === null && process.kill(-pid, 'SIGKILL'),
    );
  }

  private async installExtensions(): Promise<void> {
    this.write('data/User/settings.json', JSON.stringify(SETTINGS));
    for (const folder of ['test/driver', 'out/driver']) {
      const destination = path.join(this.home, 'extensions/driver');
      fs.cpSync(path.join(EXTENSION_ROOT, folder), destination, { recursive: true });
    }
    const vsix = this.write('extension.vsix', fs.readFileSync(builtFile('AMDHSA_VSIX')));
    const [status] = (await once(this.spawn('--install-extension', vsix), 'close')) as [number];
    assert.equal(status, 0, `the .vsix did not install:\n${this.output}`);
  }

  private spawn(...args: string[]): ChildProcess {
    const launcher = which('code-server');
    const folders = [
      '--user-data-dir',
      `${this.home}/data`,
      '--extensions-dir',
      `${this.home}/extensions`,
    ];
    const child = spawn(launcher, [...folders, ...args], {
      // The launcher does not `exec`, so `stop` ends its whole process group.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      // A fresh environment: inherited variables could move the address or reach a running editor.
      env: {
        PATH: [path.dirname(launcher), process.env.PATH].join(path.delimiter),
        HOME: this.home,
        PASSWORD: this.password,
        EXTENSIONS_GALLERY: '{}',
        AMDHSA_DRIVER_SOCKET: path.join(this.home, 'driver.sock'),
      },
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (data) => (this.output += String(data)));
    }
    this.children.push(child);
    return child;
  }
}
