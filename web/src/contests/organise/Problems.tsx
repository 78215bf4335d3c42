/** Choosing a contest's problems, and bringing private ones. */

import { useState } from "preact/hooks";
import { PackagePicker, type ProblemPackage } from "../../admin/PackagePicker";
import { type Replaced, uploadPackage } from "../../admin/Upload";
import { api } from "../../api/client";
import { useResource } from "../../api/resource";
import type { ProblemSummary } from "../../api/types";
import { useUnsaved } from "../../app/unsaved";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { ActionButton, Form, messageOf } from "../../ui/actions";
import { ask } from "../../ui/ask";
import { type Option, Select, TextField } from "../../ui/fields";
import { Badge, Notice, toast } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { useEdits } from "../edits";
import { worthOf } from "../labels";
import { addressOf } from "../live";
import type { Contest, InContest } from "../types";
import { CountField } from "./SettingsForm";

type Listed = Omit<Contest["problems"][number], "id">;

interface ListProps extends InContest {
  list: Listed[];
  setList: (list: Listed[]) => void;
}

/** What the form decides of a problem. The rest comes from its package. */
function chosenOf({ slug, label, points, speed_points }: Listed) {
  return { slug, label, points, speed_points };
}

function withProblem(list: Listed[], slug: string, title: string, isPublic: boolean): Listed[] {
  if (list.some((each) => each.slug === slug)) return list;
  const free = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find(
    (id) => !list.some(({ label }) => label === id),
  );
  const points = { points: 40, speed_points: 60 };
  return [...list, { label: free ?? "", slug, title, has_public_solutions: isPublic, ...points }];
}

/** The labels stay where they are, so that they still run in order. */
function movedUp(list: Listed[], problem: Listed): Listed[] {
  const above = list[list.indexOf(problem) - 1];
  return list.map((each) => {
    if (!above || (each !== above && each !== problem)) return each;
    return { ...(each === above ? problem : above), label: each.label };
  });
}

function ProblemTable({ contest, list, setList }: ListProps) {
  const change = (problem: Listed, changes: Partial<Listed>) =>
    setList(list.map((each) => (each === problem ? { ...each, ...changes } : each)));
  const points = (title: string, name: "points" | "speed_points"): Column<Listed> | false =>
    contest.scoring === "speed" && {
      title,
      look: "short-field",
      cell: (problem) => (
        <CountField
          label={title}
          hideLabel
          value={problem[name]}
          onChange={(value) => change(problem, { [name]: value })}
        />
      ),
    };
  const buttons = (problem: Listed) => (
    <div class="row-actions">
      <ActionButton
        label={words.moveUp}
        look="small ghost"
        disabled={problem === list[0]}
        action={() => setList(movedUp(list, problem))}
      />
      <ActionButton
        label={words.remove}
        look="small ghost"
        action={() => setList(list.filter((each) => each !== problem))}
      />
    </div>
  );
  return (
    <Table
      label={words.problems}
      rows={list}
      rowKey={(problem) => problem.slug}
      empty={<Empty title={text.noProblems} />}
      columns={[
        {
          title: text.label,
          look: "short-field",
          cell: (problem) => (
            <TextField
              label={text.label}
              hideLabel
              required
              maxLength={4}
              value={problem.label}
              onChange={(label) => change(problem, { label })}
            />
          ),
        },
        {
          title: common.problem,
          cell: ({ title, has_public_solutions: isPublic }) => (
            <span class="row">
              {title}
              <Badge tone={isPublic ? "warn" : "good"}>
                {isPublic ? words.publicSolutions : words.privateProblem}
              </Badge>
            </span>
          ),
        },
        points(words.correctPoints, "points"),
        points(words.speedPoints, "speed_points"),
        { title: common.actions, hideTitle: true, look: "shrink", cell: buttons },
      ]}
    />
  );
}

function mayReplace(problem: Replaced): Promise<boolean> {
  const body = problem.starts_anew ? words.replaceVersion : words.replaceWords;
  return ask({ title: words.replaceProblem(problem), body, confirm: text.replaceIt });
}

function Bring({ contest, onBrought }: InContest & { onBrought: (slug: string) => Promise<void> }) {
  const [failure, setFailure] = useState("");
  async function upload(picked: ProblemPackage) {
    try {
      setFailure("");
      const uploaded = await uploadPackage(
        addressOf(contest, "/packages"),
        { package: picked },
        mayReplace,
      );
      if (!uploaded) return;
      await onBrought(uploaded.slug);
      toast(words.uploaded(uploaded));
    } catch (thrown) {
      setFailure(messageOf(thrown));
    }
  }
  return (
    <Section title={words.bring} lead={words.bringHelp}>
      <PackagePicker onPick={upload} />
      {failure && <Notice tone="bad">{failure}</Notice>}
    </Section>
  );
}

export function Problems({ contest }: InContest) {
  const catalogue = useResource<ProblemSummary[]>("/problems");
  const edits = useEdits<{ problems: Listed[] }>(
    { problems: contest.problems },
    ({ problems = [] }) =>
      problems.length === 0
        ? [[words.problems, text.empty]]
        : problems.map((each) => [each.label, `${each.title} (${worthOf(each)})`]),
  );
  const { value: list, onChange: setList } = edits.bind("problems");
  useUnsaved(edits.isEdited && common.unsaved);
  function add(slug: string, known = catalogue.data) {
    const problem = known?.find((each) => each.slug === slug);
    const longer = problem ? withProblem(list, slug, problem.title, !problem.hidden) : list;
    if (longer !== list) setList(longer);
  }
  async function addBrought(slug: string) {
    const known = await api.get<ProblemSummary[]>("/problems");
    catalogue.set(known);
    add(slug, known);
  }
  const save = () =>
    edits.save(async (_, { problems: shown = contest.problems }) => {
      const problems = list.map((each) => ({ ...chosenOf(each), problem: each.slug }));
      const was = { problems: shown.map(chosenOf) };
      await api.put(addressOf(contest, "/problems"), { problems, was });
      toast(common.saved);
    });
  const options = (catalogue.data ?? [])
    .filter(({ slug }) => !list.some((each) => each.slug === slug))
    .map(({ slug, title }): Option => [slug, title]);
  const titles = list.flatMap((each) => (each.has_public_solutions ? each.title : [])).join(", ");
  return (
    <>
      <Section title={words.problems} lead={words.problemsHelp}>
        <Form submit={common.save} onSubmit={save}>
          <ProblemTable contest={contest} list={list} setList={setList} />
          {titles && <Notice tone="warn">{words.publicWarning({ titles })}</Notice>}
          <Select
            label={words.addProblem}
            options={[["", words.choose], ...options]}
            value=""
            onChange={add}
          />
          {edits.isEdited && <Notice>{words.unsaved}</Notice>}
        </Form>
      </Section>
      <Bring contest={contest} onBrought={addBrought} />
    </>
  );
}
