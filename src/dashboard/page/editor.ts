/** CodeMirror, which is loaded only when someone opens Try. */
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Problem } from '../protocol.ts';

export interface Editor {
  mark(problems: Problem[]): void;
  goTo(line: number): void;
  replace(text: string): void;
  destroy(): void;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.comment, tags.meta, tags.separator], color: 'var(--muted)' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: '13px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content': { caretColor: 'var(--text)', padding: '8px 0' },
  '.cm-gutters': { background: 'var(--surface)', color: 'var(--muted)', border: 'none' },
  '.cm-activeLine': { background: 'transparent' },
  '&.cm-focused .cm-activeLine': { background: 'var(--hover)' },
  '.cm-tooltip': { background: 'var(--surface)', border: '1px solid var(--line)', maxWidth: '420px' },
  // CodeMirror's default underlines are images in data: URLs, which the content security policy refuses.
  '.cm-lintRange': {
    backgroundImage: 'none',
    textDecoration: 'underline wavy var(--warn)',
    textUnderlineOffset: '3px',
  },
  '.cm-lintRange-error': { textDecorationColor: 'var(--bad)' },
  '.cm-lint-marker': { content: 'normal', background: 'var(--warn)', clipPath: 'polygon(50% 15%, 90% 85%, 10% 85%)' },
  '.cm-lint-marker-error': { background: 'var(--bad)', clipPath: 'circle(35%)' },
});

export function createEditor(host: HTMLElement, text: string, onChange: (text: string) => void): Editor {
  // In a shadow root CodeMirror makes its style sheets by script. Elsewhere it would need inline styles.
  const root = host.attachShadow({ mode: 'open' });
  const view = new EditorView({
    doc: text,
    root,
    parent: root,
    extensions: [
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
      history(),
      yaml(),
      syntaxHighlighting(COLOURS),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      THEME,
      EditorView.contentAttributes.of({ 'aria-label': 'YAML' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  const lineAt = (number: number) => view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));
  return {
    mark(problems) {
      const diagnostics = problems.map(({ severity, line, message }) => {
        const { from, to, text } = lineAt(line);
        return { severity, message, from: from + Math.max(0, text.search(/\S/)), to };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goTo(line) {
      view.dispatch({ selection: { anchor: lineAt(line).to }, scrollIntoView: true });
      view.focus();
    },
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    destroy: () => view.destroy(),
  };
}
