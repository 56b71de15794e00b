/** A form for an action, which shows what the action would do as it is filled in. */
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { wallClock } from '../../../text/wall-clock.ts';
import { DAY } from '../../../time/instants.ts';
import { parseKey } from '../../keys.ts';
import { type Choice, DOUBTS, type Preview, type SchedulePage, type Terms, type Verb } from '../../protocol.ts';
import { usePage, useSettled } from '../context.ts';
import { zoneNamed } from '../model/address.ts';
import { placeOf } from '../model/clusters.ts';
import { counted, partsOf, timeOf } from '../model/words.ts';
import { call, useCall } from '../server.ts';
import { Failure, Icon, Words } from './basics.tsx';

type Typed = Exclude<keyof Terms, 'variables'>;

const REASON: [Typed, string, string] = ['reason', 'Reason', 'For the approver and the record'];

/** Each with its label and its placeholder. */
const FIELDS: Partial<Record<Verb, [Typed, string, string][]>> = {
  backfill: [
    ['from', 'From', '2027-03-01 09:00'],
    ['to', 'To, included', '2027-03-07'],
    ['maxParallel', 'At a time', '1'],
  ],
  wake: [['duration', 'For', '90m, 2h or 1d'], REASON],
  skip: [['slots', 'Slots', '1'], REASON],
  decline: [['reason', 'Note', 'For the requester']],
  revoke: [['reason', 'Note', 'For the requester']],
};

/** The longest time between the two clicks of a double click, in milliseconds. */
export const DOUBLE_CLICK = 500;
const MOST_SLOTS_SHOWN = 200;

function Consequences({ notes, deletes, doubts, slots = [], timeZone = '' }: Preview): VNode {
  const page = usePage();
  const here = { now: page.now, zone: zoneNamed(timeZone) ?? page.zone };
  return (
    <>
      {notes.length > 0 && (
        <p>
          <Words text={notes.join(' ')} />
        </p>
      )}
      {slots.length > 0 && (
        <ol class="slots" aria-label={`Slots, in ${timeZone}`}>
          {slots.slice(0, MOST_SLOTS_SHOWN).map((slot) => (
            <li key={slot}>{timeOf(Date.parse(slot), here)}</li>
          ))}
          {slots.length > MOST_SLOTS_SHOWN && <li>… {timeOf(Date.parse(slots.at(-1) as string), here)}</li>}
        </ol>
      )}
      {doubts.map((doubt) => (
        <Failure key={doubt} message={doubt} />
      ))}
      {deletes.length > 0 && (
        <div class="callout bad">
          <Icon name="alert" />
          <div>
            <strong>This deletes {counted(deletes.length, 'object')}:</strong>
            <ul class="deletes">
              {deletes.map((key) => (
                <li key={key}>{key}</li>
              ))}
            </ul>
          </div>
        </div>
      )}
    </>
  );
}

interface Props {
  target: string;
  verb: Verb;
  label: string;
  schedule?: SchedulePage;
  choices?: Choice[];
  close(): void;
}

export function ActionDialog({ target: key, verb, label, schedule, choices = [], close }: Props): VNode {
  const page = usePage();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const zone = zoneNamed(schedule?.timings[0]?.zone ?? '') ?? page.zone;
  const names = verb === 'skip' ? (schedule?.skippableSchedules ?? []) : [];
  const [terms, setTerms] = useState((): Terms => {
    const daysAgo = (days: number): string => wallClock(page.now - days * DAY, zone).date;
    return verb === 'backfill'
      ? { from: daysAgo(3), to: daysAgo(1) }
      : verb === 'wake'
        ? { duration: '2h' }
        : { scheduleName: names[0], choice: choices[0]?.value };
  });
  const [attempt, setAttempt] = useState<{ isBusy?: boolean; error?: string; unconfirmed?: Preview }>({});
  const settled = useSettled(terms);
  const asked = useCall('preview', { key, verb, terms: settled });
  const preview = attempt.unconfirmed ?? (asked.error ? undefined : asked.data);
  const edit = (change: Terms): void => {
    setTerms({ ...terms, ...change });
    setAttempt({});
  };
  const setVariable = (name: string, value: string): void =>
    edit({
      variables: Object.fromEntries(Object.entries({ ...terms.variables, [name]: value }).filter(([, given]) => given)),
    });
  // A list of deletions must have been on the screen for a moment, so that a double click does not confirm it unread.
  const listed = preview?.deletes.join() ?? '';
  const hasBeenSeen = useSettled(listed, DOUBLE_CLICK) === listed;
  // A backfill can be confirmed only once its slots are shown.
  const isReady =
    preview !== undefined &&
    hasBeenSeen &&
    !attempt.isBusy &&
    (verb !== 'backfill' || (asked.settled && settled === terms));

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!isReady) return;
    setAttempt({ ...attempt, isBusy: true });
    const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK));
    try {
      const confirmed = [...preview.deletes, ...(preview.doubts.length > 0 ? [DOUBTS] : [])];
      const result = await call('act', { key, verb, terms, confirmed });
      if ('unconfirmed' in result)
        return setAttempt({ ...result, error: 'nothing was done: it would now delete something else' });
      page.tell(result);
      // If the dialog closed at once, the second click of a double click would reach the page behind it.
      await pause;
      dialog.current?.close();
    } catch (error) {
      setAttempt({ error: (error as Error).message });
    }
  };
  const { name } = parseKey(key);
  const going = preview?.deletes.length ?? 0;
  const heading = useId();
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={close}>
      <form onSubmit={submit}>
        <header>
          <h2 id={heading}>
            {label}: {name}
          </h2>
          <p class="muted">
            {placeOf(key)}
            {verb === 'backfill' && ` · times in ${zone.name}`}
          </p>
        </header>
        <div class="fields">
          {names.length > 0 && (
            <label>
              Schedule
              <select
                value={terms.scheduleName}
                onChange={(event) => edit({ scheduleName: event.currentTarget.value })}
              >
                {names.map((one) => (
                  <option key={one}>{one}</option>
                ))}
              </select>
            </label>
          )}
          {choices.length > 1 && (
            <label>
              Slot
              <select value={terms.choice} onChange={(event) => edit({ choice: event.currentTarget.value })}>
                {choices.map(({ value, label: text }) => (
                  <option key={value} value={value}>
                    {partsOf(text, page).map((part) => part.text)}
                  </option>
                ))}
              </select>
            </label>
          )}
          {FIELDS[verb]?.map(([field, text, placeholder]) => (
            <label key={field} class={field}>
              {text}
              <input
                value={terms[field] ?? ''}
                placeholder={placeholder}
                autocomplete="off"
                onInput={(event) => edit({ [field]: event.currentTarget.value })}
              />
            </label>
          ))}
          {(verb === 'run' || verb === 'backfill') &&
            schedule?.variables.map((variable) => (
              <label key={variable} class="variable">
                <span>
                  Variable <code>{variable}</code>
                </span>
                <input
                  placeholder="As in the spec"
                  autocomplete="off"
                  onInput={(event) => setVariable(variable, event.currentTarget.value)}
                />
              </label>
            ))}
        </div>
        <div class="consequences" aria-live="polite">
          {preview && <Consequences {...preview} />}
          <Failure message={attempt.error ?? asked.error} />
        </div>
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
          <button type="submit" class={going > 0 ? 'danger' : 'primary'} aria-disabled={!isReady}>
            {going > 0 ? `${label} and delete ${counted(going, 'object')}` : label}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
