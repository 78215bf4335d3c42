/** The source in the editor, and the ways in which it is replaced. */

import type { Problem } from "../api/types";
import { useSite } from "../app/session";
import { text } from "../catalogue/workspace";
import { readText, saveFile } from "../lib/files";
import { formatBytes } from "../lib/format";
import { toast } from "../ui/notices";
import { draftName, saveDraft, useDraft } from "./drafts";
import type { Target } from "./target";

const EXTENSIONS: Record<string, string> = { hip: "hip", cuda: "cu", triton: "py" };

/** UTF-16 takes two bytes where the limit counts one. */
const WIDEST_ENCODING = 2;

export function useSource(problem: Problem, scope: string, target: Target) {
  const limit = useSite().limits.source_bytes;
  const name = draftName(scope, problem.slug, target.language);
  const [draft, setDraft] = useDraft(name);
  const starter = problem.starters[target.language] ?? "";
  const source = draft ?? starter;

  async function upload(file: File) {
    if (file.size > WIDEST_ENCODING * limit) {
      return toast(text.fileTooLarge({ name: file.name, limit: formatBytes(limit) }), "bad");
    }
    const contents = await readText(file).catch(() => null);
    if (!contents?.trim()) return toast(text.notSource({ name: file.name }), "bad");
    const extension = file.name.split(".").at(-1)?.toLowerCase();
    const language =
      target.languages.find((other) => EXTENSIONS[other] === extension) ?? target.language;
    saveDraft(draftName(scope, problem.slug, language), contents);
    target.chooseLanguage(language);
    return toast(text.uploaded({ name: file.name }));
  }

  return {
    name,
    source,
    upload,
    edit: (edited: string) => edited !== source && setDraft(edited === starter ? null : edited),
    download: () => saveFile(`${problem.slug}.${EXTENSIONS[target.language] ?? "txt"}`, source),
    reset() {
      setDraft(null);
      toast(text.wasReset);
    },
  };
}
