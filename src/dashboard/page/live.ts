/** Follows the server's stream of changes, and starts again whenever that breaks. */
import { useEffect, useState } from 'preact/hooks';
import { byPlace } from '../keys.ts';
import { type BoardStatus, HEARTBEAT, type Row, type Update } from '../protocol.ts';
import { send } from './server.ts';

export interface Live {
  /** In the order of `byPlace`. */
  rows: Row[];
  standing?: BoardStatus;
  /** Counts the updates. */
  version: number;
  /** `denied` is for a token that the server does not take. */
  link: 'new' | 'open' | 'broken' | 'denied';
}

const RETRY = 1500;

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [first, ...more] = chunk.value.split('\n');
    const lines = [rest + first, ...more];
    rest = lines.pop() as string;
    yield* lines;
  }
}

/** Until the stream ends, breaks or falls silent, or the tab is hidden. */
async function listen(change: (next: (live: Live) => Live) => void): Promise<Live['link']> {
  const silence = new AbortController();
  const wait = (): number => window.setTimeout(() => silence.abort(), 3 * HEARTBEAT);
  let timer = wait();
  document.onvisibilitychange = () => silence.abort();
  try {
    const { status, body } = await send('changes', { signal: silence.signal });
    if (status !== 200 || !body) return status === 401 ? 'denied' : 'broken';
    const known = new Map<string, Row>();
    let rows: Row[] = [];
    for await (const line of linesOf(body)) {
      clearTimeout(timer);
      timer = wait();
      const { standing, changed, removed }: Update = JSON.parse(line);
      for (const row of changed) known.set(row.key, row);
      for (const key of removed) known.delete(key);
      if (changed.length + removed.length > 0) rows = [...known.values()].sort(byPlace);
      change(({ version }) => ({ rows, standing, version: version + 1, link: 'open' }));
    }
  } catch {
    // Whatever broke the stream, the loop reconnects.
  } finally {
    clearTimeout(timer);
  }
  return 'broken';
}

export function useLive(): Live {
  const [live, change] = useState<Live>({ rows: [], version: 0, link: 'new' });
  useEffect(() => {
    const follow = async (): Promise<void> => {
      // A browser opens at most six connections to a server, so hidden tabs close their streams to leave some free.
      const link = document.hidden ? undefined : await listen(change);
      if (document.hidden) return document.addEventListener('visibilitychange', follow, { once: true });
      change((before) => (!link || before.link === link ? before : { ...before, link }));
      setTimeout(follow, RETRY);
    };
    void follow();
  }, []);
  return live;
}
