// What a user does in VS Code, and what they see.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import type { Locator } from 'playwright-core';
import type { CompletionList, Hover, MarkdownString } from 'vscode';
import { CodeServer } from './codeServer';
import { eventually, EXTENSION_ROOT, PATIENCE_MS } from './support';

export interface Problem {
  severity: 'error' | 'warning';
  /** The underlined text. */
  text: string;
  message: string;
}

export class Workbench extends CodeServer {
  /** Opens a workspace of the folders `one` and `two` for the tests of the calling file. */
  static forTests(options: { trusted: boolean; settings?: (home: string) => object }): Workbench {
    const workbench = new Workbench();
    const folders = ['one', 'two'].map((name) => {
      workbench.write(`${name}/.vscode/settings.json`, '{}');
      return { path: name };
    });
    const settings = options.settings?.(workbench.home);
    const file = workbench.write('kernels.code-workspace', JSON.stringify({ folders, settings }));
    before(
      async () => {
        await workbench.start(file, options);
        await workbench.command('workbench.action.closeSidebar');
      },
      { timeout: 4 * PATIENCE_MS },
    );
    after(() => workbench.stop());
    return workbench;
  }

  /** A test that starts with no editor open, and leaves a screenshot if it fails. */
  test(name: string, body: () => Promise<void>): void {
    test(name, async () => {
      try {
        await body();
      } catch (error) {
        await this.screenshot(`failed-${name.replace(/\W+/g, '-')}`);
        throw error;
      } finally {
        await this.page.keyboard.press('Escape');
        await this.closeEditors();
      }
    });
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({
      path: path.join(EXTENSION_ROOT, 'out/screenshots', `${name}.png`),
    });
  }

  /** Runs a command and waits for it to end. */
  async command(id: string): Promise<void> {
    await this.call(async ({ commands }, id) => {
      await commands.executeCommand(id);
    }, id);
  }

  /** Runs a command by its title in the palette. */
  async palette(title: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.pick(`>${title}`, title);
  }

  async pick(typed: string, label = typed): Promise<void> {
    await this.quickInput.fill(typed);
    await this.page
      .locator('.quick-input-list .monaco-list-row.focused', { hasText: label })
      .waitFor();
    await this.page.keyboard.press('Enter');
  }

  /** Answers an input box, once its message holds `prompt`. */
  async answer(prompt: string, text: string): Promise<void> {
    await this.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await this.quickInput.fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Opens the list of completions, until the server has joined in and the first holds `hasText`. */
  async suggest(hasText: string): Promise<void> {
    await eventually(async () => {
      await this.command('hideSuggestWidget');
      await this.command('editor.action.triggerSuggest');
      const first = this.page.locator('.suggest-widget.visible .focused', { hasText });
      await first.waitFor({ timeout: 5000 });
    });
  }

  async acceptSuggestion(label: string): Promise<void> {
    await this.page.locator('.suggest-widget.visible .focused', { hasText: label }).waitFor();
    await this.page.keyboard.press('Enter');
    await eventually(async () => {
      assert.ok((await this.cursorLine()).includes(label));
    });
  }

  /** Opens the hover at the cursor. VS Code closes it when a late lens moves the text. */
  async showHover(hasText: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.command('editor.action.showHover');
      await this.page.locator('.monaco-hover:visible', { hasText }).waitFor({ timeout: 5000 });
    });
  }

  /** Opens the code actions at the cursor, and moves to the one with this title. */
  async focusAction(hasText: string): Promise<void> {
    const menu = this.page.locator('.action-widget').first();
    await eventually(async () => {
      // VS Code drops the user's request when its own, for the light bulb, comes just after it.
      // Asking again by Ctrl+. would accept the first action of a menu that has only just opened.
      if (!(await menu.isVisible())) await this.command('editor.action.quickFix');
      await menu.waitFor({ timeout: 3000 });
    });
    await eventually(async () => {
      const isFocused = await menu.locator('.focused', { hasText }).isVisible();
      if (!isFocused) await this.page.keyboard.press('ArrowDown');
      assert.ok(isFocused, `no action is titled "${hasText}"`);
    });
  }

  lens(hasText: RegExp): Locator {
    return this.page.locator('.codelens-decoration a', { hasText }).first();
  }

  notification(hasText: string | RegExp): Locator {
    return this.page.locator('.notification-list-item-message', { hasText });
  }

  inPanel(selector: string, hasText?: string | RegExp): Locator {
    const webview = this.page.frameLocator('iframe.webview.ready:visible');
    return webview.frameLocator('#active-frame').locator(selector, { hasText });
  }

  /** The extension's output channel, which VS Code keeps in a file. */
  log(): string {
    const logs = path.join(this.home, 'data/logs');
    const files = fs.readdirSync(logs, { recursive: true, encoding: 'utf8' });
    const file = files.find((name) => name.endsWith('AMDHSA.log'));
    assert.ok(file, 'the extension has no log yet');
    return fs.readFileSync(path.join(logs, file), 'utf8');
  }

  async expectLog(text: RegExp): Promise<void> {
    await eventually(() => {
      assert.match(this.log(), text);
    });
  }

  async open(name: string, content: string | Buffer): Promise<void> {
    await this.call(
      async ({ commands, Uri }, file) => {
        await commands.executeCommand('vscode.open', Uri.file(file), { preview: false });
      },
      this.write(name, content),
    );
  }

  /** Changes a setting for the user or, given its index, for one workspace folder. */
  async configure(key: string, value: unknown, folder?: number): Promise<void> {
    await this.call(
      async ({ workspace }, { key, value, folder }) => {
        const scope = folder === undefined ? undefined : workspace.workspaceFolders?.[folder];
        await workspace.getConfiguration(undefined, scope).update(key, value, scope ? null : true);
      },
      { key, value, folder },
    );
  }

  /** Finds `marked` in the active editor. `«` and `»` bound a selection, or `|` is the cursor. */
  async select(marked: string): Promise<void> {
    const [lead = '', selected = '', tail] = marked.split(/[«»|]/);
    const length = tail === undefined ? 0 : selected.length;
    const found = (await this.text()).indexOf(marked.replace(/[«»|]/g, ''));
    assert.notEqual(found, -1, `the editor has no "${marked}"`);
    await this.call(
      async ({ window, Range }, start, end) => {
        const document = window.activeTextEditor?.document;
        if (!document) throw new Error('no text editor is active');
        const selection = new Range(document.positionAt(start), document.positionAt(end));
        await window.showTextDocument(document, { selection });
      },
      found + lead.length,
      found + lead.length + length,
    );
  }

  /** Selects as `select` does, and types over the selection. */
  async type(marked: string, text: string): Promise<void> {
    await this.select(marked);
    await (text ? this.page.keyboard.insertText(text) : this.page.keyboard.press('Delete'));
  }

  async text(): Promise<string> {
    return this.call(({ window }) => window.activeTextEditor?.document.getText() ?? '');
  }

  async expectLanguage(id: string): Promise<void> {
    await eventually(async () => {
      assert.equal(
        await this.call(({ window }) => window.activeTextEditor?.document.languageId),
        id,
      );
    });
  }

  async expectCursorOn(line: RegExp): Promise<void> {
    await eventually(async () => {
      assert.match(await this.cursorLine(), line);
    });
  }

  async cursorLine(): Promise<string> {
    return this.call(({ window: { activeTextEditor: editor } }) =>
      editor ? editor.document.lineAt(editor.selection.active).text : '',
    );
  }

  /** Waits until the active editor's errors and warnings underline exactly these texts. */
  async expectProblems(...texts: string[]): Promise<Problem[]> {
    return eventually(async () => {
      const problems = await this.problems();
      assert.deepEqual(
        problems.map(({ text }) => text),
        texts,
        JSON.stringify(problems),
      );
      return problems;
    });
  }

  async problems(): Promise<Problem[]> {
    return this.call(({ window, languages, DiagnosticSeverity }) => {
      const document = window.activeTextEditor?.document;
      if (!document) throw new Error('no text editor is active');
      return languages
        .getDiagnostics(document.uri)
        .filter(({ severity }) => severity <= DiagnosticSeverity.Warning)
        .sort((left, right) => left.range.start.compareTo(right.range.start))
        .map(({ severity, range, message }): Problem => ({
          severity: severity === DiagnosticSeverity.Error ? 'error' : 'warning',
          text: document.getText(range),
          message,
        }));
    });
  }

  async hover(): Promise<string> {
    return this.call(async ({ window: { activeTextEditor: editor }, commands }) => {
      const place = [editor?.document.uri, editor?.selection.active];
      const hovers = await commands.executeCommand<Hover[]>(
        'vscode.executeHoverProvider',
        ...place,
      );
      return hovers
        .flatMap(({ contents }) => contents.map((part) => (part as MarkdownString).value))
        .join('\n');
    });
  }

  /** Leaves out the words of the file, which VS Code offers by itself. */
  async completions(): Promise<string[]> {
    return this.call(
      async ({ window: { activeTextEditor: editor }, commands, CompletionItemKind }) => {
        const place = [editor?.document.uri, editor?.selection.active];
        const list = await commands.executeCommand<CompletionList>(
          'vscode.executeCompletionItemProvider',
          ...place,
        );
        return list.items
          .filter(({ kind }) => kind !== CompletionItemKind.Text)
          .map(({ label }) => (typeof label === 'string' ? label : label.label));
      },
    );
  }

  private get quickInput(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  private async closeEditors(): Promise<void> {
    await this.call(async ({ window, commands }) => {
      while (window.tabGroups.all.some(({ tabs }) => tabs.length > 0)) {
        await commands.executeCommand('workbench.action.focusFirstEditorGroup');
        await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      await commands.executeCommand('workbench.action.closePanel');
      await commands.executeCommand('notifications.clearAll');
    });
  }
}
