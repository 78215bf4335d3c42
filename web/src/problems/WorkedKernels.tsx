import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import type { Problem, WorkedKernel } from "../api/types";
import { useQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { text } from "../catalogue/problems";
import { Difference } from "../code/Difference";
import { Listing } from "../code/Listing";
import { DialogButton } from "../ui/actions";
import { Checkbox, Select } from "../ui/fields";
import { Empty, Loaded, SignInFirst } from "../ui/states";
import { OpenInEditor } from "../workspace/OpenInEditor";

function Series({ slug, kernels }: { slug: string; kernels: WorkedKernel[] }) {
  const [query, setQuery] = useQuery();
  const index = Math.max(
    0,
    kernels.findIndex(({ name }) => name === query.kernel),
  );
  const kernel = kernels[index];
  if (!kernel) return <Empty title={text.noKernels} />;
  const previous = kernels.slice(0, index).findLast(({ language }) => language === kernel.language);
  return (
    <>
      <div class="row">
        <div class="grow">
          <Select
            label={text.kernel}
            hideLabel
            value={kernel.name}
            onChange={(name) => setQuery({ kernel: name })}
            options={kernels.map(({ name }) => [name, name])}
          />
        </div>
        <OpenInEditor slug={slug} source={kernel.source} language={kernel.language} />
      </div>
      {previous && (
        <Checkbox
          label={text.sinceLast}
          value={Boolean(query.changes)}
          onChange={(on) => setQuery({ changes: on ? 1 : null })}
        />
      )}
      {previous && query.changes ? (
        <Difference left={previous} right={kernel} />
      ) : (
        <Listing label={kernel.name} source={kernel.source} language={kernel.language} />
      )}
    </>
  );
}

export function WorkedKernels({ problem, onUnlock }: { problem: Problem; onUnlock: () => void }) {
  const { slug, kernel_count: count, kernels_open: open } = problem;
  const kernels = useResource<WorkedKernel[]>(open ? path`/problems/${slug}/kernels` : null);
  const user = useUser();
  if (count === 0) return <Empty title={text.noKernels} />;
  if (open)
    return <Loaded resource={kernels}>{(all) => <Series slug={slug} kernels={all} />}</Loaded>;
  if (!user) return <SignInFirst />;
  return (
    <Empty icon="lock" title={text.kernelsLocked} help={text.kernelsLockedHelp({ count })}>
      <DialogButton
        label={text.giveUp}
        onSubmit={() => api.post(path`/problems/${slug}/give-up`).then(onUnlock)}
      >
        <p>{text.giveUpHelp}</p>
      </DialogButton>
    </Empty>
  );
}
