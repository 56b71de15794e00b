import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { LONGEST_TRIAL, type Problem } from '../../protocol.ts';
import { copy } from '../clipboard.ts';
import { usePage, useSettled, useSize } from '../context.ts';
import type { Editor } from '../editor.ts';
import { STARTERS } from '../model/starters.ts';
import { numberOf } from '../model/words.ts';
import { Empty, Failure, Icon } from '../parts/basics.tsx';
import { useCall } from '../server.ts';
import { frameOf, useRange } from '../timeline/axis.tsx';
import { Chart } from '../timeline/chart.tsx';

/** The text may hold a Secret, so it is stored only for this tab. It survives a reload, and goes when the tab is closed. */
const DRAFT = 'draft';
const draft = (): string => sessionStorage.getItem(DRAFT) ?? (Object.values(STARTERS)[0] as string);

function Problems({ problems, editor }: { problems: Problem[]; editor?: Editor }): VNode {
  return (
    <ul class="problems" aria-label="Problems" aria-live="polite">
      {problems.map(({ severity, line, message }) => (
        <li key={`${line} ${message}`}>
          <button
            type="button"
            class={`callout ${severity === 'error' ? 'bad' : 'warn'}`}
            onClick={() => editor?.goTo(line)}
          >
            <Icon name={severity === 'error' ? 'alert' : 'info'} />
            <span>
              <strong>
                {severity === 'error' ? 'Error' : 'Warning'} in line {line}
              </strong>{' '}
              {message}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function TryScreen(): VNode {
  const { tell, now, link } = usePage();
  const host = useRef<HTMLDivElement>(null);
  const [text, setText] = useState(draft);
  const [editor, setEditor] = useState<Editor | undefined>(undefined);
  useEffect(() => {
    const edit = (edited: string): void => {
      setText(edited);
      // A longer text might not fit in the storage.
      if (edited.length <= LONGEST_TRIAL) sessionStorage.setItem(DRAFT, edited);
    };
    const made = import('../editor.ts').then(({ createEditor }) =>
      host.current ? createEditor(host.current, draft(), edit) : undefined,
    );
    void made.then(setEditor, () =>
      tell({ ok: false, title: 'The editor could not be loaded', messages: ['Reload the page.'] }),
    );
    return () => void made.then((one) => one?.destroy());
  }, []);

  const [ruler, { width }] = useSize<HTMLDivElement>();
  const scale = { range: useRange(), width };
  const frame = frameOf(scale);
  const settled = useSettled(text);
  const isTooLong = settled.length > LONGEST_TRIAL;
  const asked = useCall(
    'trial',
    frame && !isTooLong ? { ...frame, text: settled } : undefined,
    `${Math.floor(now / 60_000)} ${link}`,
  );
  const data = isTooLong ? undefined : asked.data;
  const { problems = [], schedules = [] } = data ?? {};
  useEffect(() => editor?.mark(problems), [editor, data]);
  const hasErrors = problems.some(({ severity }) => severity === 'error');
  return (
    <main class="try">
      <section class="card writing" aria-label="Editor">
        <header>
          <h1>Try</h1>
          <span class="muted">Nothing is applied.</span>
          <select
            aria-label="Start from an example"
            value=""
            onChange={({ currentTarget }) => {
              editor?.replace(STARTERS[currentTarget.value] as string);
              currentTarget.value = '';
            }}
          >
            <option value="" disabled>
              Examples
            </option>
            {Object.keys(STARTERS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <button
            type="button"
            onClick={() => copy(text, 'Save it in a file, and `kubectl apply -f` that.').then(tell)}
          >
            Copy
          </button>
        </header>
        <div class="editor" ref={host} />
      </section>
      <div class="outcome-of-try">
        <Failure
          message={
            isTooLong
              ? `the text has over ${numberOf(LONGEST_TRIAL)} characters; show it with \`cronresource dashboard FILE\``
              : asked.error
          }
        />
        <Problems problems={problems} editor={editor} />
        <Chart ruler={ruler} scale={scale} lanes={schedules} named>
          {data && schedules.length === 0 && (
            <Empty icon="clock" title="Nothing to draw">
              {hasErrors
                ? 'The timeline comes back once the error is corrected.'
                : 'Write or paste a schedule, or start from an example.'}
            </Empty>
          )}
        </Chart>
        {schedules.map(({ row, sentences }, index) => (
          <section class="card" key={`${index} ${row.key}`} aria-label={row.name}>
            <h2>
              {row.name} <span class="muted">{row.kind}</span>
            </h2>
            {sentences.map((sentence) => (
              <p key={sentence}>{sentence}</p>
            ))}
          </section>
        ))}
      </div>
    </main>
  );
}
