import type { Notice } from './context.ts';

/** Copies a text, and gives the notice to show. `advice` says what the text is good for. */
export function copy(text: string, advice: string): Promise<Notice> {
  return navigator.clipboard.writeText(text).then(
    () => ({ ok: true, title: 'Copied', messages: [advice] }),
    () => ({
      ok: false,
      title: 'Not copied',
      messages: ['The browser does not allow this page to use the clipboard.'],
    }),
  );
}
