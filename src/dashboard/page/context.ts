import { createContext, type RefObject } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { BoardStatus } from '../protocol.ts';
import type { Live } from './live.ts';
import type { Address } from './model/address.ts';
import type { Here } from './model/words.ts';

export interface Notice {
  ok: boolean;
  title: string;
  messages: string[];
}

/** What every screen has. */
export interface Page extends Here, Live {
  standing: BoardStatus;
  address: Address;
  /** Going to another screen or minute is a step in the history; any other change of the view is not. */
  go(change: Partial<Address>): void;
  tell(notice: Notice): void;
}

export const PageContext = createContext(undefined as unknown as Page);
export const usePage = (): Page => useContext(PageContext);

/** The size of an element, which is 0 until it has been laid out. */
export function useSize<T extends HTMLElement>(): [RefObject<T | null>, { width: number; height: number }] {
  const ref = useRef<T>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current as T;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** A value once it has stayed the same for a moment, as when someone stops typing. */
export function useSettled<T>(value: T, delay = 250): T {
  const [settled, setSettled] = useState(value);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}
