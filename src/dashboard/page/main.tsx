import { render } from 'preact';
import { App } from './app.tsx';
import { takeToken } from './server.ts';

takeToken();
// After a restart on the same port, the new URL differs only in its fragment, and the browser would not reload.
addEventListener('hashchange', () => takeToken() && location.reload());
render(<App />, document.body);
