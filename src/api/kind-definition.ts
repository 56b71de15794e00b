import type { TObject } from 'typebox';

export interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
  jsonPath: string;
  /** With 1, kubectl shows the column only with `-o wide`. */
  priority?: 1;
}

/** All that is needed to validate a kind, and to write its CRD and its field reference. */
export interface KindDefinition {
  kind: string;
  plural: string;
  shortNames: string[];
  namespaced: boolean;
  description: string;
  spec: TObject;
  status?: TObject;
  /** An age column follows these. */
  columns: PrinterColumn[];
}

export const READY_COLUMN: PrinterColumn = {
  name: 'Ready',
  type: 'string',
  jsonPath: '.status.conditions[?(@.type=="Ready")].status',
};
