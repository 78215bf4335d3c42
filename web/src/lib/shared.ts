import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component. `use` is a hook that renders again on each change. */
export interface Shared<Value> {
  get(): Value;
  set(value: Value): void;
  use(): Value;
}

export function shared<Value>(initial: Value): Shared<Value> {
  let current = initial;
  const listeners = new Set<() => void>();

  function useValue(): Value {
    const [, setSeen] = useState({ value: current });
    useLayoutEffect(() => {
      const listener = () =>
        setSeen((seen) => (seen.value === current ? seen : { value: current }));
      listeners.add(listener);
      listener();
      return () => listeners.delete(listener);
    }, []);
    return current;
  }

  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    use: useValue,
  };
}
