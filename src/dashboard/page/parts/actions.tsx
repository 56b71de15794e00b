/** The buttons of a schedule or an opt-out. */
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Offer, Request, SchedulePage, Verb } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { isLost } from '../model/clusters.ts';
import { sentenceOf } from '../model/words.ts';
import { call, useCall } from '../server.ts';
import { ActionDialog, DOUBLE_CLICK } from './action-dialog.tsx';
import { Failure, Icon, Words } from './basics.tsx';

const LABELS: Record<Verb, string> = {
  wake: 'Wake',
  rerun: 'Rerun',
  dismiss: 'Dismiss',
  run: 'Run now',
  backfill: 'Backfill',
  cancel: 'Cancel backfill',
  skip: 'Skip',
  pause: 'Pause',
  resume: 'Resume',
  suspend: 'Suspend',
  approve: 'Approve',
  decline: 'Decline',
  revoke: 'Take approval back',
};

interface Props {
  /** The key of the schedule or opt-out. */
  target: string;
  /** Changes whenever the list of actions has to be fetched again. */
  version?: unknown;
  schedule?: SchedulePage;
  /** Leaves out the other actions. */
  only?: Verb[];
}

export function Actions({ target, version, schedule, only }: Props): VNode {
  const { tell, link, standing } = usePage();
  const isCutOff = link !== 'open' || isLost(standing, target);
  const offers = useCall('offers', { key: target }, `${version} ${isCutOff}`);
  const [open, setOpen] = useState<Verb | undefined>(undefined);
  const [isBusy, setBusy] = useState(false);
  const id = useId();
  const labelOf = (verb: Verb): string =>
    verb === 'run' && schedule?.row.kind === 'ScheduledEnvironment' ? 'Deploy now' : LABELS[verb];
  const all = (offers.data ?? [])
    .filter(({ verb }) => only?.includes(verb) ?? true)
    .map((offer): Offer => (isCutOff ? { ...offer, refusal: 'the connection is lost' } : offer));
  const reasons = [...new Set(all.flatMap(({ refusal }) => refusal ?? []))];

  /** Takes an action without a dialog, unless the action turns out to delete something. */
  const takeAtOnce = async (request: Request): Promise<void> => {
    setBusy(true);
    const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK));
    const failure = ({ message }: Error) => ({
      ok: false,
      title: labelOf(request.verb),
      messages: [sentenceOf(message)],
    });
    const result = await call('act', { ...request, confirmed: [] }).catch(failure);
    if ('unconfirmed' in result) setOpen(request.verb);
    else tell(result);
    // Whichever button is under the pointer by now ignores the second click of a double click.
    await pause;
    setBusy(false);
  };
  const button = ({ verb, refusal }: Offer, label: string, isAtOnce: boolean): VNode => (
    <button
      type="button"
      key={label}
      class={isAtOnce ? 'primary' : undefined}
      aria-disabled={isBusy || refusal !== undefined}
      aria-describedby={refusal && `${id}-${reasons.indexOf(refusal)}`}
      onClick={() => isBusy || refusal || (isAtOnce ? takeAtOnce({ key: target, verb }) : setOpen(verb))}
    >
      {label}
    </button>
  );
  return (
    <div class="actions">
      <div class="buttons">
        {all.flatMap((offer) => [
          ...(offer.verb === 'wake' && !offer.needsForm ? [button(offer, 'Wake for 2 hours', true)] : []),
          offer.verb === 'approve' ? button(offer, 'Approve', true) : button(offer, `${labelOf(offer.verb)}…`, false),
        ])}
      </div>
      {reasons.map((reason, index) => (
        <p class="refusal" key={reason} id={`${id}-${index}`}>
          <Icon name="lock" />
          <span>
            {all
              .filter(({ refusal }) => refusal === reason)
              .map(({ verb }) => labelOf(verb))
              .join(', ')}
            : <Words text={reason} />
          </span>
        </p>
      ))}
      {!isCutOff && <Failure message={offers.error} />}
      {open && (
        <ActionDialog
          target={target}
          verb={open}
          label={labelOf(open)}
          schedule={schedule}
          choices={offers.data?.find(({ verb }) => verb === open)?.choices}
          close={() => setOpen(undefined)}
        />
      )}
    </div>
  );
}
