/** The days on which MaintenanceWindows freeze changes. */
import { MAINTENANCE_WINDOW } from '../../api/maintenance-window.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { compileWindow, windowsOfEnvironment } from '../../controllers/windows/compile.ts';
import { isEnvironment, isMaintenanceWindow } from '../../operate/schedules.ts';
import type { View } from '../../operate/view.ts';
import type { Mark, Range } from '../protocol.ts';

/** What decides the gates of environments, apart from HolidayCalendars. */
export function gateObjectsIn(view: View): KubeObject[] {
  const windows = view.ofKind(MAINTENANCE_WINDOW.kind);
  const needsLabels = windows.some((window) => valueAt(window, ['spec', 'namespaceSelector']));
  return [...windows, ...(needsLabels ? view.ofKind('Namespace') : [])];
}

/** The freeze of a MaintenanceWindow, or the freezes that apply to an environment. */
export function freezeMarksOf(schedule: KubeObject, view: View, { from, to }: Range): Mark[] {
  const windows = isMaintenanceWindow(schedule)
    ? [compileWindow(schedule, view.calendars)]
    : isEnvironment(schedule)
      ? windowsOfEnvironment(schedule, [...gateObjectsIn(view), ...view.calendars])
      : [];
  return windows.flatMap(({ name, freeze }) => {
    const marks: Mark[] = [];
    for (let start = freeze?.startFrom(from); freeze && start !== undefined && start < to; ) {
      const end = freeze.endFrom(start) ?? to;
      marks.push({ kind: 'freeze', state: 'Planned', start, end, note: name });
      start = freeze.startFrom(end);
    }
    return marks;
  });
}
