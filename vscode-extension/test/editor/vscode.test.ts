// The installed extension in a trusted multi-root workspace. One window serves every topic,
// since starting it takes longer than all the tests.
import { testCodeObjects } from './topics/codeObjects';
import { testEditing } from './topics/editing';
import { testInstructions } from './topics/instructions';
import { testFlow } from './topics/flow';
import { testPanel } from './topics/panel';
import { testSettings } from './topics/settings';
import { testStartup } from './topics/startup';
import { Workbench } from './workbench';

const workbench = Workbench.forTests({ trusted: true });

// This one needs a window in which no file has been opened yet.
testStartup(workbench);
testEditing(workbench);
testInstructions(workbench);
testSettings(workbench);
testPanel(workbench);
testFlow(workbench);
testCodeObjects(workbench);
