import type { PageProps } from "../app/Router";
import { text } from "../catalogue/contests";
import { useLazy } from "../lib/lazy";
import { Page } from "../ui/Page";
import { Loading, NotFound } from "../ui/states";
import { LinkTabs } from "../ui/Tabs";
import { Entries } from "./Entries";
import { Clock, StateBadges } from "./labels";
import { addressOf, LiveContest } from "./live";
import { Messages } from "./Messages";
import { Overview } from "./Overview";
import { Standings } from "./Standings";
import { Teams } from "./Teams";
import type { Contest, Message } from "./types";
import { MessagesTitle } from "./unread";

const TABS = ["overview", "scoreboard", "submissions", "messages", "teams", "organise"] as const;

type Tab = (typeof TABS)[number];

interface PaneProps {
  contest: Contest;
  messages: Message[] | undefined;
  tab: string;
  part: string;
}

const loadOrganise = () => import("./organise/Organise");

function Organise({ contest, part }: Pick<PaneProps, "contest" | "part">) {
  const { module } = useLazy(loadOrganise);
  return module ? <module.Organise contest={contest} part={part} /> : <Loading />;
}

function Pane({ contest, messages, tab, part }: PaneProps & { tab: Tab }) {
  switch (tab) {
    case "overview":
      return <Overview contest={contest} />;
    case "scoreboard":
      return <Standings contest={contest} />;
    case "submissions":
      return <Entries contest={contest} />;
    case "messages":
      return messages ? <Messages contest={contest} messages={messages} /> : <Loading />;
    case "teams":
      return <Teams contest={contest} />;
    case "organise":
      return <Organise contest={contest} part={part} />;
  }
}

function Frame(props: PaneProps) {
  const { contest } = props;
  const open = TABS.filter((id) => {
    if (id === "submissions") return contest.is_organiser || contest.team || contest.virtual;
    return id !== "organise" || contest.is_organiser;
  });
  const tab = open.find((id) => id === props.tab);
  const tabs = open.map((id) => ({
    id,
    href: addressOf(contest, id === "overview" ? "" : `/${id}`),
    title:
      id === "messages" ? (
        <MessagesTitle contest={contest} messages={props.messages} isOpen={tab === id} />
      ) : (
        text[id]
      ),
  }));
  return (
    <Page
      title={contest.title}
      lead={<StateBadges contest={contest} />}
      actions={<Clock contest={contest} />}
    >
      <LinkTabs label={text.sections} tabs={tabs} current={props.tab} />
      {tab ? <Pane {...props} tab={tab} /> : <NotFound />}
    </Page>
  );
}

export default function ContestPage({ params }: PageProps<"slug" | "tab" | "part">) {
  return (
    <LiveContest slug={params.slug}>
      {(contest, messages) => (
        <Frame
          contest={contest}
          messages={messages}
          tab={params.tab || "overview"}
          part={params.part}
        />
      )}
    </LiveContest>
  );
}
