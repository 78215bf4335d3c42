/** Editing what someone else may be editing too. */

import { useState } from "preact/hooks";
import { ApiError } from "../api/client";
import { text } from "../catalogue/contests";
import { ask } from "../ui/ask";
import { type Fact, Facts } from "../ui/Page";

type Send<Values> = (edits: Partial<Values>, was: Partial<Values>) => Promise<unknown>;

export function yesOrNo(flag: boolean | undefined): string | undefined {
  if (flag === undefined) return undefined;
  return flag ? text.yes : text.no;
}

/** For a Fact: an absent value is left out, and an empty one is shown as such. */
export function orEmpty<Value>(value: Value | null): Value | string {
  return value === null || value === "" ? text.empty : value;
}

/**
 * Fields that were not touched follow `current`. `save` sends the others with what they were when
 * first touched, so the server can refuse if they have changed since. It then shows the present
 * values, as `describe` words them, and asks before it replaces them.
 */
export function useEdits<Values extends object>(
  current: Values,
  describe: (present: Partial<Values>) => Fact[],
) {
  type Part = Partial<Values>;
  const [{ edits, was }, setState] = useState({ edits: {} as Part, was: {} as Part });
  const values: Values = { ...current, ...edits };

  function bind<Name extends keyof Values>(name: Name) {
    const onChange = (value: Values[Name]) =>
      setState((last) => ({
        edits: { ...last.edits, [name]: value },
        was: { [name]: current[name], ...last.was },
      }));
    return { value: values[name], onChange };
  }

  /** False if nothing was saved, as a Form expects. */
  async function save(send: Send<Values>, shown = was): Promise<boolean> {
    try {
      if ((await send(edits, shown)) === false) return false;
    } catch (thrown) {
      if (!(thrown instanceof ApiError) || thrown.code !== "changed_meanwhile") throw thrown;
      const present = thrown.body.present as Part;
      const body = [
        <p key="help">{text.changedHelp}</p>,
        <Facts key="now" facts={describe(present)} />,
      ];
      const replaces = await ask({ title: text.changed, body, confirm: text.replaceIt });
      return replaces && save(send, { ...shown, ...present });
    }
    setState({ edits: {}, was: {} });
    return true;
  }

  return { values, bind, save, isEdited: Object.keys(edits).length > 0 };
}
