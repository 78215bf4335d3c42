import { useLayoutEffect, useState } from "preact/hooks";

const loaded = new WeakMap<object, unknown>();

/** Loads a module when a component first needs it. `load` must be the same function each time. */
export function useLazy<Module>(load: () => Promise<Module>): { module?: Module; error?: Error } {
  const [outcome, setOutcome] = useState<{ error?: Error }>({});
  useLayoutEffect(() => {
    if (loaded.has(load)) return;
    load().then(
      (module) => {
        loaded.set(load, module);
        setOutcome({});
      },
      (error) => setOutcome({ error }),
    );
  }, [load]);
  return { module: loaded.get(load) as Module | undefined, ...outcome };
}
