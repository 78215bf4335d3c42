import { useState } from "preact/hooks";
import { ApiError, api } from "../api/client";
import type { AdminProblem, Uploaded } from "../api/types";
import { text } from "../catalogue/admin";
import { Form } from "../ui/actions";
import { ask } from "../ui/ask";
import { Checkbox } from "../ui/fields";
import { toast } from "../ui/notices";
import { Section } from "../ui/Page";
import { PackagePicker, type ProblemPackage } from "./PackagePicker";

export type Replaced = Pick<AdminProblem, "slug" | "title" | "bundled" | "hidden"> & {
  starts_anew: boolean;
};

function mayReplace(problem: Replaced): Promise<boolean> {
  return ask({
    title: text.replaceTitle(problem),
    confirm: text.replace,
    body: (
      <>
        <p>{problem.bundled ? text.replacesBundled(problem) : text.replacesOwn(problem)}</p>
        <p>{problem.starts_anew ? text.boardsStartAnew : text.boardsStay}</p>
        <p>{problem.hidden ? text.staysHidden : text.staysPublic}</p>
      </>
    ),
  });
}

/** Sends a package, and asks before it replaces a problem. Null after a "no". */
export async function uploadPackage(
  address: string,
  body: { package: ProblemPackage; hidden?: boolean },
  asks = mayReplace,
): Promise<Uploaded | null> {
  try {
    return await api.post<Uploaded>(address, { ...body, replace: false });
  } catch (thrown) {
    if (!(thrown instanceof ApiError) || thrown.code !== "replaces_problem") throw thrown;
    if (!(await asks(thrown.body.problem as Replaced))) return null;
    return api.post<Uploaded>(address, { ...body, replace: true });
  }
}

interface PickedProps {
  picked: ProblemPackage;
  onDone: () => void;
}

function Picked({ picked, onDone }: PickedProps) {
  const [hidden, setHidden] = useState(false);
  async function upload() {
    const stored = await uploadPackage("/admin/problems", { package: picked, hidden });
    if (!stored) return false;
    toast(stored.changed ? text.uploaded(stored) : text.unchanged(stored));
    onDone();
    return true;
  }
  return (
    <Form submit={text.send} onSubmit={upload} onCancel={onDone}>
      <p class="user-text">
        {text.chosenFiles({ files: Object.keys(picked.files).sort().join(", ") })}
      </p>
      <Checkbox
        label={text.keepHidden}
        help={text.keepHiddenHelp}
        value={hidden}
        onChange={setHidden}
      />
    </Form>
  );
}

export function Upload({ onUploaded }: { onUploaded: () => void }) {
  const [picked, setPicked] = useState<ProblemPackage>();
  function finish() {
    setPicked(undefined);
    onUploaded();
  }
  return (
    <Section title={text.upload} lead={text.uploadHelp}>
      <PackagePicker onPick={setPicked} />
      {picked && <Picked picked={picked} onDone={finish} />}
    </Section>
  );
}
