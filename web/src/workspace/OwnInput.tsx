/** The input that Run tries: the example's, with whatever the reader has changed. */

import { useState } from "preact/hooks";
import type { Inputs, Value } from "../api/results";
import { text } from "../catalogue/workspace";
import { TextArea, TextField } from "../ui/fields";
import { useDraft } from "./drafts";
import { EarlierVersions, SetAside } from "./EarlierVersions";
import { editDraft, replaceDraft } from "./versions";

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
    if (NOT_FINITE.test(word)) return word as Value;
    const value = Number(word.replace(/(?<=^[-+.\de]+)f$/i, ""));
    if (!Number.isFinite(value)) throw new Error(text.notANumber({ name, word }));
    return value;
  });
  if (Array.isArray(example)) return values;
  if (values.length !== 1 || values[0] === undefined) throw new Error(text.oneNumber({ name }));
  return values[0];
}

export function useOwnInput(draft: string, example: Inputs) {
  const saved = useDraft(draft) ?? "";
  const edits = new URLSearchParams(saved);
  const fields = Object.entries(example).map(([name, value]) => ({
    name,
    value,
    typed: edits.get(name) ?? typedForm(value),
  }));
  const edited = fields.some(({ value, typed }) => typed !== typedForm(value));
  return {
    draft,
    fields,
    edited,
    reset: () => replaceDraft(draft, null, "reset"),
    edit(name: string, typed: string) {
      edits.set(name, typed);
      editDraft(draft, String(edits), saved);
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

function describe(saved: string): string {
  return [...new URLSearchParams(saved)].map(([name, typed]) => `${name} = ${typed}`).join("\n");
}

export function OwnInput({ input }: { input: ReturnType<typeof useOwnInput> }) {
  const [showsVersions, setShowsVersions] = useState(false);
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
        <button type="button" class="button small" onClick={() => setShowsVersions(true)}>
          {text.earlierInputs}
        </button>
      </div>
      <SetAside name={input.draft} />
      {showsVersions && (
        <EarlierVersions
          name={input.draft}
          language="hip"
          describe={describe}
          onClose={() => setShowsVersions(false)}
        />
      )}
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
