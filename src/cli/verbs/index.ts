import type { Command } from 'commander';
import { connect } from '../../operate/kube-cluster.ts';
import { adopt } from './adopt.ts';
import { approve, decline } from './approval.ts';
import { backfill } from './backfill.ts';
import { bypass } from './bypass.ts';
import { diff } from './diff.ts';
import { doctor } from './doctor.ts';
import { logs } from './logs.ts';
import { skip, wake } from './opt-out.ts';
import { pause, resume } from './pause.ts';
import { rerun } from './rerun.ts';
import { run } from './run.ts';
import { scale } from './scale.ts';
import { status } from './status.ts';
import { type Connect, commandOf, type Verb } from './verb.ts';
import { why } from './why.ts';

const VERBS: Verb[] = [
  status,
  why,
  logs,
  run,
  rerun,
  backfill,
  pause,
  resume,
  wake,
  skip,
  scale,
  approve,
  decline,
  bypass,
  diff,
  adopt,
  doctor,
];

/** The commands that act on a cluster. */
export function verbCommands(open: Connect = connect): Command[] {
  return VERBS.map((verb) => commandOf(verb, open));
}
