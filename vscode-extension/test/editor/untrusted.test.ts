// A workspace that the user has not trusted must not get its own program run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { blend } from './support';
import { Workbench } from './workbench';

const workbench = Workbench.forTests({
  trusted: false,
  settings: (home) => ({ 'amdhsa.server.path': `${home}/one/own-server` }),
});

workbench.test('an untrusted workspace is checked, but cannot choose the server', async () => {
  const marker = `${workbench.home}/ran`;
  fs.chmodSync(workbench.write('one/own-server', `#!/bin/sh\ntouch '${marker}'\n`), 0o755);
  assert.equal(await workbench.call(({ workspace }) => workspace.isTrusted), false);

  await workbench.open('one/k.s', blend(['by_value', 'by_valu']));
  await workbench.expectProblems('by_valu');

  await workbench.configure('amdhsa.server.path', './own-server');
  await workbench.notification('Cannot start ./own-server').waitFor();
  assert.equal(fs.existsSync(marker), false);
});
