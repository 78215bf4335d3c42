/** The input that Run tries: the example's, with whatever the reader has changed. */

import type { Inputs, Value } from "../api/results";
import { text } from "../catalogue/workspace";
import { TextArea, TextField } from "../ui/fields";
import { useDraft } from "./drafts";

const NOT_FINITE = /^(nan|-?inf)$/;

function typedForm(value: Inputs[string]): string {
  return [value].flat().join(", ");
}

/** Takes a list however it was pasted: with brackets, line ends, or Chinese punctuation. */
function parse(name: string, typed: string, example: Inputs[string]): Inputs[string] {
  const words =
    typed
      .normalize("NFKC")
      .replaceAll("−", "-")
      .match(/[^\s,;、[\](){}]+/g) ?? [];
  const values = words.map((word): Value => {
    if (NOT_FINITE.test(word)) return word;
    const value = Number(word.replace(/(?<=^[-+.\de]+)f$/i, ""));
    if (!Number.isFinite(value)) throw new Error(text.notANumber({ name, word }));
    return value;
  });
  if (Array.isArray(example)) return values;
  if (values.length !== 1 || values[0] === undefined) throw new Error(text.oneNumber({ name }));
  return values[0];
}

export function useOwnInput(draft: string, example: Inputs) {
  const [saved, save] = useDraft(draft);
  const edits = new URLSearchParams(saved ?? "");
  const fields = Object.entries(example).map(([name, value]) => ({
    name,
    value,
    typed: edits.get(name) ?? typedForm(value),
  }));
  const edited = fields.some(({ value, typed }) => typed !== typedForm(value));
  return {
    fields,
    edited,
    reset: () => save(null),
    edit(name: string, typed: string) {
      edits.set(name, typed);
      save(String(edits));
    },
    /** Undefined for the example itself. Throws, naming the field, when one cannot be read. */
    inputs(): Inputs | undefined {
      if (!edited) return undefined;
      return Object.fromEntries(
        fields.map(({ name, typed, value }) => [name, parse(name, typed, value)]),
      );
    },
  };
}

export function OwnInput({ input }: { input: ReturnType<typeof useOwnInput> }) {
  const props = ({ name, typed }: { name: string; typed: string }) => ({
    label: name,
    value: typed,
    spellcheck: false,
    onChange: (value: string) => input.edit(name, value),
  });
  return (
    <div class="stack own-input">
      <div class="row">
        <p class="note grow">{text.inputHelp}</p>
        <button type="button" class="button small" disabled={!input.edited} onClick={input.reset}>
          {text.backToExample}
        </button>
      </div>
      <div class="scalars">
        {input.fields.map(
          (field) =>
            !Array.isArray(field.value) && <TextField key={field.name} {...props(field)} />,
        )}
      </div>
      {input.fields.map(
        (field) =>
          Array.isArray(field.value) && <TextArea key={field.name} rows={1} {...props(field)} />,
      )}
    </div>
  );
}
