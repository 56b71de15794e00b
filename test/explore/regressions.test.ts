/** Sequences with two faults, which the search with one fault does not reach. */
import { expect, it } from 'vitest';
import { casesOf } from './cases.ts';
import { replay } from './search.ts';

it.each([
  {
    name: 'does not end up with two windows if a holiday is added before any status is stored',
    world: 'Outside, with a holiday calendar',
    moves: [
      'status is refused, sync, tick, tick, sync',
      'tick, tick, sync, no longer: status is refused, edit to timetable 1',
    ],
  },
  {
    name: 'keeps an adopted window open until the end that an edit gave it',
    world: 'Forbid, windows of 90s',
    moves: [
      'sync, tick, the children lag, sync, tick',
      'sync, sync, tick, sync, sync, Job/s-20270301-0001 succeeds',
      'edit to timetable 2, the children catch up, sync, Job/s-20270301-0002 succeeds, sync',
      'tick',
    ],
  },
  {
    name: 'keeps an adopted window open until the end that an edit gave it',
    world: 'Extend, windows of 90s',
    moves: [
      'sync, tick, the children lag, sync, tick',
      'sync, sync, tick, sync, sync, Job/s-20270301-0001 succeeds',
      'edit to timetable 2, the children catch up, sync, Job/s-20270301-0002 succeeds, sync',
      'tick',
    ],
  },
  {
    name: 'does not start a window again that was given up in the sync of a new stagger',
    world: 'Forbid, windows of 30s',
    moves: ['sync, tick, the children lag, sync, tick', 'sync, tick, sync, tick, edit to timetable 1', 'sync, sync'],
  },
  {
    name: 'lengthens an adopted window that an edit kept open',
    world: 'Forbid, windows of 60s without a Job',
    moves: [
      'sync, tick, the children lag, sync, tick',
      'sync, edit to timetable 2, sync, tick, sync',
      'sync, the children catch up, sync',
    ],
  },
  {
    name: 'counts an adopted backfill run once after a suspension',
    world: 'Forbid, with a backfill',
    moves: [
      'status is refused, sync, tick, tick, Job/s-20270228-0001-bc100f9 succeeds',
      'sync, Job/s-20270301-0001 succeeds, no longer: status is refused, suspend, sync',
      'no longer: suspend, sync, sync, sync, Job/s-20270228-0002-bc100f9 succeeds',
      'sync, tick',
    ],
  },
  {
    name: 'counts an adopted backfill run once after an invalid spec',
    world: 'Replace, with a backfill of two at a time',
    moves: [
      'status is refused, sync, tick, tick, Job/s-20270228-0001-bc100f9 succeeds',
      'broken, no longer: status is refused, sync, sync, Job/s-20270228-0002-bc100f9 succeeds',
      'no longer: broken, sync, tick',
    ],
  },
  {
    name: 'keeps a backfill total right if a run had no record at a recount',
    world: 'Forbid, with a backfill',
    moves: [
      'sync, sync, edit to timetable 1, status.active is removed, sync',
      'sync, Job/s-20270228-0001-bc100f9 succeeds, sync, sync, sync',
      'sync, Job/s-20270228-0002-bc100f9 succeeds, sync, tick, tick',
      'sync, sync, sync, Job/s-20270301-000130 succeeds, sync',
      'tick',
    ],
  },
  {
    name: 'gives an adopted window the end of the window that it took over',
    world: 'Outside, with a holiday calendar',
    moves: [
      'sync, sync, tick, sync, sync',
      'tick, sync, edit to timetable 1, sync, status.active is removed',
      'sync, tick, sync, sync, tick',
      'tick',
    ],
  },
  {
    name: 'keeps what is left of a run that failed because its Job was deleted before it was recorded',
    world: 'Forbid, with a Job and a ConfigMap',
    moves: [
      'the parent lags, sync, tick, sync, the parent moves on by one, sync, tick, tick, sync, tick',
      'Job/s-20270301-0001 is deleted by hand, the parent moves on by one, sync, the parent catches up, sync, sync',
      'Job/s-20270301-0002 succeeds, sync, tick',
    ],
  },
  {
    name: 'keeps the Job of a failed attempt that was deleted before it was recorded, and created again',
    world: 'Forbid, with a retry',
    moves: [
      'sync, tick, sync, the parent lags, sync, tick, Job/s-20270301-0001 fails, sync',
      'Job/s-20270301-0001 is deleted by hand, sync, the parent moves on by one, the parent moves on by one, sync',
      'the parent catches up, Job/s-20270301-0001 succeeds, tick, sync, sync, sync',
      'Job/s-20270301-0001-r2 succeeds, sync, tick, tick',
    ],
  },
  {
    name: 'keeps an earlier failure beside a run that succeeded before its Job was created again',
    world: 'Forbid, with a retry',
    moves: [
      'sync, tick, sync, sync, Job/s-20270301-0001 fails, sync, tick, sync, sync, sync, Job/s-20270301-0001-r2 fails',
      'sync, sync, tick, sync, the parent lags, sync, Job/s-20270301-0002 succeeds, sync, tick',
      'Job/s-20270301-0002 is deleted by hand, sync, the parent moves on by one, the parent moves on by one, sync',
      'the parent catches up, Job/s-20270301-0002 fails, sync, tick',
    ],
  },
])('$name: $world', ({ world, moves }) => {
  const theCase = casesOf(2, 2).find(({ name }) => name === world);
  expect(() => replay(theCase, moves.join(', ').split(', '))).not.toThrow();
});
