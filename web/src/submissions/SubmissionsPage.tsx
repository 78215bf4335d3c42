import { useQuery } from "../app/navigation";
import { common } from "../catalogue/common";
import { modes, text } from "../catalogue/submissions";
import { Select } from "../ui/fields";
import { Page } from "../ui/Page";
import { OwnSubmissions } from "./OwnSubmissions";

export default function SubmissionsPage() {
  const [query, setQuery] = useQuery();
  const filter = (
    <Select
      label={text.mode}
      hideLabel
      value={query.mode ?? ""}
      onChange={(mode) => setQuery({ mode, before: null })}
      options={[["", text.allModes], ...Object.entries(modes)]}
    />
  );
  return (
    <Page title={common.submissions} lead={text.lead} actions={filter}>
      <OwnSubmissions />
    </Page>
  );
}
