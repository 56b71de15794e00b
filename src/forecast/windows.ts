/** The timetables of MaintenanceWindows. */
import type { KubeObject } from '../api/objects.ts';
import type { Window } from '../controllers/windows/compile.ts';
import { highestPriority, openerOf } from '../controllers/windows/gate.ts';
import type { Timetable } from './timetable.ts';

/**
 * A timetable for each of `windows` whose schedule counts, without the days that any of them freezes. With `subject`,
 * they have the stagger of that object.
 */
export function windowTimetables(windows: Window[], subject?: KubeObject): Timetable[] {
  if (windows.some(({ isFreezeWrong }) => isFreezeWrong)) return [];
  const freezes = windows.flatMap(({ freeze }) => freeze ?? []);
  return highestPriority(windows).flatMap((window): Timetable[] => {
    const opener = openerOf(window, subject);
    if (!opener || !window.timing) return [];
    const name = subject && window.name;
    const halted = windows.some(({ paused }) => paused);
    return [{ name, role: 'gate', field: 'spec.schedule', ...window.timing, halted, gate: { opener, freezes } }];
  });
}
