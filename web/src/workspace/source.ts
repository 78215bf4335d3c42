/** The source in the editor, and the ways in which it is replaced. */

import type { Problem } from "../api/types";
import { useSite } from "../app/session";
import { text } from "../catalogue/workspace";
import { firstForeignLine, readSource, saveFile } from "../lib/files";
import { formatBytes } from "../lib/format";
import { toast } from "../ui/notices";
import { draftName, useDraft } from "./drafts";
import type { Target } from "./target";
import { editDraft, replaceDraft } from "./versions";

const EXTENSIONS: Record<string, string> = { hip: "hip", cuda: "cu", triton: "py" };

/** UTF-16 takes two bytes where the limit counts one. */
const WIDEST_ENCODING = 2;

export function useSource(problem: Problem, scope: string, target: Target) {
  const limit = useSite().limits.source_bytes;
  const name = draftName(scope, problem.slug, target.language);
  const starter = problem.starters[target.language] ?? "";
  const source = useDraft(name) ?? starter;

  async function upload(file: File) {
    if (file.size > WIDEST_ENCODING * limit) {
      return toast(text.fileTooLarge({ name: file.name, limit: formatBytes(limit) }), "bad");
    }
    const contents = await readSource(file).catch(() => null);
    if (!contents?.trim()) return toast(text.notSource({ name: file.name }), "bad");
    const extension = file.name.split(".").at(-1)?.toLowerCase();
    const language =
      target.languages.find((other) => EXTENSIONS[other] === extension) ?? target.language;
    if (extension === EXTENSIONS.triton && language !== "triton")
      return toast(text.noTriton({ name: file.name }), "bad");
    replaceDraft(draftName(scope, problem.slug, language), contents, "opened");
    target.chooseLanguage(language);
    const line = firstForeignLine(contents);
    if (line > 0) return toast(text.uploadedForeign({ name: file.name, line }), "warn");
    return toast(text.uploaded({ name: file.name }));
  }

  return {
    name,
    source,
    upload,
    edit: (edited: string, shown: string) =>
      editDraft(name, edited === starter ? null : edited, shown),
    download: () => saveFile(`${problem.slug}.${EXTENSIONS[target.language] ?? "txt"}`, source),
    reset: () => replaceDraft(name, null, "reset"),
  };
}
