// Runs inside VS Code, and calls the functions that a test sends over its private socket.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { runInThisContext } from 'node:vm';
import * as vscode from 'vscode';

export interface Call {
  id: number;
  source: string;
  args: unknown[];
}

export interface Reply {
  id: number;
  value?: unknown;
  error?: string;
}

export function activate(): void {
  const socket = connect(String(process.env.AMDHSA_DRIVER_SOCKET));
  createInterface(socket).on('line', (line) => {
    void answer(JSON.parse(line) as Call).then((reply) =>
      socket.write(`${JSON.stringify(reply)}\n`),
    );
  });
}

async function answer({ id, source, args }: Call): Promise<Reply> {
  try {
    const action = runInThisContext(`(${source})`) as (...args: unknown[]) => unknown;
    return { id, value: await action(vscode, ...args) };
  } catch (error) {
    return { id, error: String(error) };
  }
}
