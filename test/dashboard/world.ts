import { readFileSync } from 'node:fs';
import { buildDashboard } from '../../src/dashboard/app.ts';
import { simulate } from '../../src/dashboard/simulated.ts';
import { parseDocuments } from '../../src/documents/read.ts';

export const TOKEN = 'a-token';
export const NOW = Date.parse('2027-03-03T20:30:00Z');
export const TOWN = readFileSync(new URL('town.yaml', import.meta.url), 'utf8');
/** In the town, the first attempt of one night's orders, and this afternoon's invoices. */
const FAILING = /orders-20270302-0200$|invoices-20270303-1400/;

const FILES = new Map([['index.html', Buffer.from('<!doctype html>')]]);

/** The dashboard of a simulation of a text or of objects. It does not listen yet. */
export async function simulated(input: string | object[], { files = FILES, ...scene } = {}) {
  const documents = parseDocuments(typeof input === 'string' ? input : JSON.stringify(input), 'input.yaml');
  const usual = { now: NOW, jobDuration: 60_000, failing: FAILING, readOnly: false };
  const { board, clock } = await simulate(documents, { ...usual, ...scene });
  return { board, app: buildDashboard({ boards: [board], clock, token: TOKEN, files }) };
}

/** The same, with a way to call it as its page does. */
export async function open(input: string | object[], scene = {}) {
  const { board, app } = await simulated(input, scene);
  const call = async (name: string, payload: object) => {
    const response = await app.inject({
      method: 'POST',
      url: `/api/${name}`,
      headers: { authorization: `Bearer ${TOKEN}` },
      payload,
    });
    if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${response.json().message}`);
    return response.json();
  };
  return { board, app, call };
}
