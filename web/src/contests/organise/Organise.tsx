import { Audit } from "../../admin/Audit";
import { words } from "../../catalogue/contestsOrganising";
import { NotFound } from "../../ui/states";
import { addressOf } from "../live";
import type { InContest } from "../types";
import { Ending } from "./Ending";
import { Import } from "./Import";
import { Passwords } from "./Passwords";
import { Problems } from "./Problems";
import { Rejudges } from "./Rejudges";
import { Settings } from "./Settings";
import { Similarity } from "./Similarity";

const PARTS = {
  settings: Settings,
  problems: Problems,
  import: Import,
  passwords: Passwords,
  rejudges: Rejudges,
  similarity: Similarity,
  ending: Ending,
  audit: ({ contest }: InContest) => <Audit source={addressOf(contest, "/audit")} />,
};

const IDS = Object.keys(PARTS) as (keyof typeof PARTS)[];

export function Organise({ contest, part }: InContest & { part: string }) {
  const current = IDS.find((id) => id === (part || "settings"));
  const Part = current ? PARTS[current] : NotFound;
  return (
    <div class="organise">
      <nav class="organise-parts no-print" aria-label={words.parts}>
        {IDS.map((id) => (
          <a
            key={id}
            class="button ghost"
            href={addressOf(contest, `/organise/${id}`)}
            aria-current={id === current ? "page" : undefined}
          >
            {words[id]}
          </a>
        ))}
      </nav>
      <div class="stack">
        <Part contest={contest} />
      </div>
    </div>
  );
}
