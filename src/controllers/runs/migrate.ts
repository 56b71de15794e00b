/** Converts a status that 0.1.0 or 0.2.0 stored into the present form. No other file knows the earlier forms. */
import { RUN_NOW_ANNOTATION } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { formatTime, latest } from '../../time/instants.ts';
import { runNowOf } from './annotations.ts';
import { originOf, runNowToken } from './run-names.ts';

export const STATUS_VERSION = 3;

type StoredCursor = NonNullable<RunStatus['cursor']>;
type Status = RunStatus & { cursor: StoredCursor };

/** 0.1.0 is the release that stored no `actedTime`. */
function from010(status: Status): Status {
  const { cursor, history, active, runCount = 0 } = status;
  // Where a longer stagger had moved the last slot, `echoTime` was just after its new time.
  const slot = latest(
    Date.parse(cursor.slotTime ?? '') || undefined,
    Date.parse(cursor.echoTime ?? '') - 1 || undefined,
  );
  const refusal = history?.find((entry) => entry.refused && !originOf(entry.name).token);
  return {
    ...status,
    active: active?.map((run) => ({ ...run, superseded: run.superseded ?? (run.index < runCount || undefined) })),
    cursor: {
      ...cursor,
      slotTime: slot === undefined ? slot : formatTime(slot),
      refusedTime: refusal?.scheduledTime ?? cursor.refusedTime,
    },
  };
}

/** Both releases ended a window at a suspension or an opt-out, and kept it in `lastWindow` with `rejoin`. */
function from020(status: Status): Status {
  const { lastWindow, rejoin, past = [], ...cursor } = status.cursor;
  // An entry with a `requestTime` was a run that never started.
  const started = past.filter(({ requestTime }) => !requestTime);
  if (!lastWindow) return { ...status, cursor: { ...cursor, past: started } };
  const { name, scheduledTime, staggerSeconds, index, startTime, endTime = startTime } = lastWindow;
  const isOther = (run: { name: string }): boolean => run.name !== name;
  if (rejoin) {
    const active = [...(status.active ?? []).filter(isOther), { ...lastWindow, held: true }];
    return {
      ...status,
      active,
      retained: status.retained?.filter(isOther),
      cursor: { ...cursor, past: started.filter(isOther) },
    };
  }
  const window = {
    name,
    scheduledTime,
    staggerSeconds,
    index,
    startTime,
    endTime,
    outcome: 'Ended',
    finishTime: endTime,
  } as const;
  const retained = status.retained?.map((run) => (isOther(run) ? run : { ...window, ...run }));
  const released = retained?.every(isOther) === false ? [] : [{ ...window, ...started.find((run) => !isOther(run)) }];
  return { ...status, retained, cursor: { ...cursor, past: [...started.filter(isOther), ...released] } };
}

/** 0.1.0 identified a `run-now` by its whole value, even one that is JSON with an `id`. */
function withRunNowId(status: Status, parent: KubeObject): Status {
  const value = parent.metadata.annotations?.[RUN_NOW_ANNOTATION];
  if (!value || status.cursor.runNow !== runNowToken(value)) return status;
  return { ...status, cursor: { ...status.cursor, runNow: runNowOf(parent)?.token } };
}

export function migrated(status: Status, parent: KubeObject): Status {
  if (status.cursor.version === STATUS_VERSION) return status;
  return from020(withRunNowId(status.cursor.actedTime ? status : from010(status), parent));
}
