import { render } from 'preact';
import { App } from './app.tsx';
import { takeToken } from './server.ts';

takeToken();
// The address of a later run on the same port differs only in its fragment, which loads nothing by itself.
addEventListener('hashchange', () => takeToken() && location.reload());
render(<App />, document.body);
