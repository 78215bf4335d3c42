import { navigate } from "../app/navigation";
import { text } from "../catalogue/workspace";
import { DialogButton } from "../ui/actions";
import { draftName } from "./drafts";
import { chooseLanguage } from "./target";
import { replaceDraft } from "./versions";

/** Makes some source the practice draft of a problem, after asking. */
export function OpenInEditor(props: { slug: string; source: string; language: string }) {
  const { slug, source, language } = props;
  function open() {
    replaceDraft(draftName("", slug, language), source, "opened");
    chooseLanguage("", slug, language);
    navigate(`/problems/${slug}`);
  }
  return (
    <DialogButton label={text.openInEditor} onSubmit={open}>
      <p>{text.replacesDraft}</p>
    </DialogButton>
  );
}
