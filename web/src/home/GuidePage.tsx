import type { ComponentChildren } from "preact";
import { text as boardText } from "../catalogue/boards";
import { common } from "../catalogue/common";
import { text, verdictHelp } from "../catalogue/guide";
import { text as workspaceText } from "../catalogue/workspace";
import { Medal, TimingBadge, VerdictBadge } from "../ui/figures";
import { Page, Section } from "../ui/Page";
import { ShortcutList } from "../workspace/shortcuts";

const COMMANDS = `wavejudge login ${location.origin}
wavejudge get vector-add
wavejudge submit vector-add vector-add.hip
wavejudge leaderboard vector-add`;

function Terms({ terms }: { terms: [term: ComponentChildren, meaning: string][] }) {
  return (
    <dl class="terms">
      {terms.map(([term, meaning]) => (
        <div key={meaning}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export default function GuidePage() {
  const timings = ["measured", "modelled"] as const;
  const medals = ["bronze", "silver", "gold"] as const;
  return (
    <Page title={common.guide} lead={text.lead} width="medium">
      <Section title={text.writing}>
        <p>{text.solve}</p>
        <p>{text.oneRule}</p>
      </Section>
      <Section title={text.times}>
        <Terms
          terms={timings.map((timing) => [
            <TimingBadge key={timing} timing={timing} />,
            text[timing],
          ])}
        />
      </Section>
      <Section title={text.scoring}>
        <p>{text.roofline}</p>
        <Terms terms={medals.map((medal) => [<Medal key={medal} medal={medal} />, text[medal]])} />
        <p>{boardText.rankingLead}</p>
      </Section>
      <Section title={text.verdicts}>
        <Terms
          terms={Object.entries(verdictHelp).map(([verdict, help]) => [
            <VerdictBadge key={verdict} verdict={verdict} />,
            help,
          ])}
        />
      </Section>
      <Section title={workspaceText.shortcuts}>
        <ShortcutList />
      </Section>
      <Section title={text.terminal}>
        <p>{text.terminalHelp}</p>
        <pre class="output" tabIndex={0}>
          {COMMANDS}
        </pre>
      </Section>
    </Page>
  );
}
