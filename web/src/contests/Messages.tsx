/** Announcements and clarifications. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import { text } from "../catalogue/contests";
import { DialogButton } from "../ui/actions";
import { Checkbox, TextArea } from "../ui/fields";
import { Badge } from "../ui/notices";
import { Empty } from "../ui/states";
import { Ago } from "../ui/time";
import { orEmpty, useEdits, yesOrNo } from "./edits";
import { ProblemSelect } from "./labels";
import { addressOf } from "./live";
import type { InContest, Message } from "./types";
import { useReading } from "./unread";

const TEXT_LIMIT = 4000;

function Text(field: { value: string; onChange: (value: string) => void; help?: string }) {
  return <TextArea label={text.message} required maxLength={TEXT_LIMIT} {...field} />;
}

function Compose({ contest }: InContest) {
  const [written, write] = useState("");
  const [problem, setProblem] = useState("");
  const announces = contest.is_organiser;
  async function send() {
    const address = addressOf(contest, announces ? "/announcements" : "/questions");
    await api.post(address, { text: written, problem: problem || undefined });
    write("");
  }
  return (
    <div class="row">
      <DialogButton label={announces ? text.announce : text.ask} look="primary" onSubmit={send}>
        <ProblemSelect
          contest={contest}
          none={text.general}
          value={problem}
          onChange={setProblem}
        />
        <Text value={written} onChange={write} help={announces ? undefined : text.askHelp} />
      </DialogButton>
    </div>
  );
}

function Answer({ contest, message }: InContest & { message: Message }) {
  const shown = { answer: message.answer, public: message.public };
  const { values, bind, save } = useEdits(shown, (present) => [
    [text.answer, orEmpty(present.answer)],
    [text.forAll, yesOrNo(present.public)],
  ]);
  const address = addressOf(contest, `/messages/${message.id}/answer`);
  const body = { text: values.answer, public: values.public };
  return (
    <DialogButton
      label={message.answer ? text.correct : text.answer}
      look="small"
      onSubmit={() => save((_, was) => api.put(address, { ...body, was: { ...shown, ...was } }))}
    >
      {message.question && <p class="user-text muted">{message.question}</p>}
      <Text {...bind("answer")} value={values.answer ?? ""} />
      {message.question && <Checkbox label={text.forAll} {...bind("public")} />}
    </DialogButton>
  );
}

function MessageCard({
  contest,
  message,
  isNew,
}: InContest & { message: Message; isNew: boolean }) {
  const { question, answer } = message;
  return (
    <article class="card stack tight">
      <div class="row">
        <Badge tone={question ? "neutral" : "accent"}>
          {question ? text.question : text.announcement}
        </Badge>
        {isNew && <Badge tone="good">{text.isNew}</Badge>}
        {message.problem && <strong>{message.problem}</strong>}
        {message.team && <bdi>{message.team}</bdi>}
        {!answer && <Badge tone="warn">{text.unanswered}</Badge>}
        {question && message.public && <Badge tone="info">{text.answeredForAll}</Badge>}
        <span class="note grow">
          <Ago at={message.answered_at ?? message.created_at} />
        </span>
        {contest.is_organiser && <Answer contest={contest} message={message} />}
      </div>
      {question && <p class="user-text contest-question">{question}</p>}
      {answer && <p class="user-text">{answer}</p>}
    </article>
  );
}

export function Messages({ contest, messages }: InContest & { messages: Message[] }) {
  const isNew = useReading(contest, messages);
  const writes = contest.is_organiser || (contest.team && contest.state !== "final");
  return (
    <div class="stack">
      {writes && <Compose contest={contest} />}
      {messages.length === 0 && <Empty title={text.noMessages} />}
      {messages.map((message) => (
        <MessageCard key={message.id} contest={contest} message={message} isNew={isNew(message)} />
      ))}
    </div>
  );
}
