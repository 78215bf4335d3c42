// The end of a contest: re-timing, finalising, the reveal, practice afterwards, and exports.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import {
  asAsked,
  Contest,
  inMinutes,
  rowOf,
  summary,
  UNLIMITED,
  WRONG,
} from "../support/contest.mjs";
import { CARD, EMULATOR, startStack } from "../support/stack.mjs";

let stack, worker, stranger;

/** Ada leads at the freeze; behind it Cy solves both problems, and Bo fails. */
async function closeFinish(names = ["Ada", "Bo", "Cy"], settings = {}) {
  const contest = await Contest.create(stack, settings);
  const [ada, bo, cy] = await Promise.all(names.map((name) => contest.team(name)));
  await contest.goTo(30);
  await contest.submit(ada, "A");
  await contest.goTo(250);
  await contest.submit(bo, "B", WRONG);
  await contest.submit(cy, "A");
  await contest.submit(cy, "B");
  await worker.judgeAll(asAsked);
  return { contest, ada, bo, cy, path: contest.path, organiser: contest.organiser };
}
const FROZEN = ["1 Ada 1 30", "2 Bo 0 0", "2 Cy 0 0"];
const FINAL = ["1 Cy 2 500", "2 Ada 1 30", "3 Bo 0 0"];

describe("the end of a contest", () => {
  before(async () => {
    stack = await startStack({ flags: UNLIMITED });
    worker = await stack.scriptedWorker({ devices: [EMULATOR, CARD] });
    await worker.claim();
    stranger = await stack.user("stranger");
  });
  after(() => stack.stop());

  describe("ending", () => {
    test("finalising waits for the end, pending judgings and open rejudges", async () => {
      const { contest, bo, organiser, path } = await closeFinish();
      const waits = async () =>
        (await organiser.refused("409 not_ready", "POST", `${path}/finalisation`, {})).waits_for;
      const last = await contest.submit(bo, "A");
      assert.equal(await waits(), "end");
      await contest.goTo(301);
      assert.equal(await waits(), "judgings");
      await worker.judge();
      const { id } = await organiser.post(`${path}/rejudges`, { submission: last });
      assert.deepEqual((await organiser.get(`${path}/closing`)).waits_for, ["rejudges"]);
      await organiser.post(`${path}/rejudges/${id}/cancel`);
      assert.equal((await organiser.post(`${path}/finalisation`, {})).state, "final");
      assert.deepEqual(summary(await contest.board()), FROZEN, "finalising lifts no freeze");
      assert.deepEqual((await contest.board()).awards, []);
      await organiser.refused("409 contest_final", "POST", `${path}/rejudges`, {
        submission: last,
      });
      await organiser.refused("409", "PATCH", `${path}/teams/${bo.team.id}`, {
        disqualified: true,
      });
      await organiser.refused("409", "PATCH", path, { freezes_at: null });
    });

    test("the reveal goes a cell at a time, from the bottom", async () => {
      const { contest, organiser, path } = await closeFinish();
      await organiser.refused("409", "POST", `${path}/reveal`, {});
      await contest.goTo(301);
      await organiser.post(`${path}/finalisation`, {});
      let board = await organiser.post(`${path}/reveal`, {});
      assert.deepEqual([summary(board), board.reveal.left], [FROZEN, 3]);
      assert.deepEqual(
        rowOf(board, "Bo").cells[1],
        rowOf(board, "Cy").cells[1],
        "right looks as wrong",
      );
      const steps = [];
      while (board.reveal?.next) {
        const { team_id, label } = board.reveal.next;
        board = await organiser.post(`${path}/reveal`, {});
        assert.deepEqual(await contest.board(), board, "everyone sees each step");
        steps.push(board.rows.find((row) => row.team_id === team_id).name + label);
      }
      assert.deepEqual(steps, ["CyA", "BoB", "CyB"]);
      board = await organiser.post(`${path}/reveal`, {});
      assert.deepEqual([summary(board), board.final], [FINAL, true]);
      const awards = board.awards.map(({ id }) => id);
      assert.deepEqual(awards, ["winner", "rank-2", "first-to-solve-A", "first-to-solve-B"]);
    });

    test("unfreezing works before finalising, and exports thaw with the board", async () => {
      const { contest, organiser, path } = await closeFinish();
      const leaders = async () => [
        (await stranger.get(`${path}/results.csv`)).split("\r\n")[1].split(",")[4],
        (await stranger.get(`${path}/results.json`)).rows[0].solved,
        (await stranger.get(`${path}/clics/scoreboard`)).rows[0].score.num_solved,
      ];
      await contest.goTo(301);
      assert.deepEqual(await leaders(), ["1", 1, 1]);
      await organiser.post(`${path}/reveal`, { all: true });
      assert.deepEqual(summary(await contest.board()), FINAL);
      assert.deepEqual(await leaders(), ["2", 2, 2]);
      assert.equal((await stranger.get(path)).state, "ended");
    });

    test("best entries are re-timed in interleaved rounds on one card, by the median", async () => {
      const contest = await Contest.create(stack, { scoring: "speed", device_model: CARD.model });
      const { organiser, path } = contest;
      const [ada, bo] = [await contest.team("Ada"), await contest.team("Bo")];
      const other = await stack.scriptedWorker({ devices: [CARD] });
      const { roofline_ns } = await organiser.get(`/problems/vector-add/leaderboard?device=hip`);
      await contest.goTo(10);
      const lucky = await contest.submit(ada, "A", { time_ns: roofline_ns });
      await contest.submit(ada, "A", { time_ns: 2 * roofline_ns });
      const steady = await contest.submit(bo, "A", { time_ns: 4 * roofline_ns });
      await other.judgeAll(asAsked);
      const scores = (board) => board.rows.map((row) => `${row.name} ${row.score}`);
      assert.deepEqual(scores(await contest.board()), ["Ada 100", "Bo 70"]);
      await contest.goTo(301);
      const early = await organiser.refused("409", "POST", `${path}/finalisation`, {});
      assert.equal(early.waits_for, "retiming");

      const { id, changes } = await organiser.post(`${path}/rejudges`, { problem: "A" });
      assert.deepEqual(changes, [], "a trial that has not run changes no time");
      await organiser.post(`${path}/rejudges/${id}/cancel`);
      await organiser.post(`${path}/retiming`, {});
      await organiser.patch(path, { ends_at: inMinutes(-0.5) });
      assert.equal(
        (await other.claim()) ?? (await worker.claim()),
        null,
        "a new end drops the rounds",
      );
      await organiser.post(`${path}/retiming`, { entries: 1, worker: other.advert.name });
      await organiser.post(`${path}/retiming`, { entries: 1, worker: worker.advert.name });
      assert.equal(await other.claim(), null, "every round belongs to one worker");
      const slowdowns = { [lucky]: [1, 9, 100], [steady]: [4, 0, 1] };
      const retime = (job) => {
        const slowdown = slowdowns[job.submission_id].shift();
        return slowdown ? { time_ns: slowdown * roofline_ns } : WRONG;
      };
      const first = await worker.judge(retime);
      await organiser.refused("409", "POST", `${path}/finalisation`, {});
      const order = [first, ...(await worker.judgeAll(retime))].map((job) => job.submission_id);
      assert.deepEqual(order, [lucky, steady, steady, lucky, lucky, steady]);
      assert.deepEqual(scores(await contest.board()), ["Ada 100", "Bo 70"], "still frozen");
      await organiser.post(`${path}/finalisation`, {});
      await organiser.post(`${path}/reveal`, { all: true });
      assert.deepEqual(scores(await contest.board()), ["Bo 70", "Ada 60"]);
    });
  });

  describe("afterwards", () => {
    test("problems open for practice, and nothing moves the recorded board", async () => {
      const { contest, cy } = await closeFinish();
      await contest.conclude();
      const recorded = await contest.board();
      const practice = await stranger.get(`/problems/${contest.secret}/leaderboard?device=emu`);
      assert.deepEqual(
        practice.entries.map((entry) => entry.username),
        [cy.username],
      );
      await stranger.submit({ problem: contest.secret, device: "emu" });
      await (await stack.admin()).post(`/admin/problems/${contest.secret}/rejudge`, { all: true });
      assert.equal((await worker.judgeAll(WRONG)).length, 3);
      await cy.delete("/me", { password: cy.password });
      assert.deepEqual(await contest.board(), recorded);
    });

    test("a private contest opens to its own teams only", async () => {
      const { contest, ada } = await closeFinish(undefined, { visibility: "private" });
      await contest.conclude();
      await stranger.refused("404", "GET", `/problems/${contest.secret}`);
      assert.deepEqual(await stranger.get(`/submissions?user=${ada.username}`), []);
      await ada.submit({ problem: contest.secret });
      await worker.judge();
    });

    test("a virtual run meets the recorded board as it stood, freeze and all", async () => {
      const { contest, path } = await closeFinish();
      await stranger.refused("409", "POST", `${path}/virtual`);
      await contest.conclude();
      const { virtual } = await stranger.post(`${path}/virtual`);
      await stranger.refused("409", "POST", `${path}/virtual`);
      const at = async (minute) => {
        await contest.goTo(
          minute,
          `(SELECT virtual_start FROM teams WHERE id = ${virtual.team_id})`,
        );
        return summary(await contest.board("virtual", stranger));
      };
      assert.deepEqual(await at(20), ["1 Ada 0 0", "1 Bo 0 0", "1 Cy 0 0", "1 Virtual 0 0"]);
      await contest.submit(stranger, "A");
      await worker.judge();
      assert.deepEqual((await at(31)).slice(0, 2), ["1 Virtual 1 20", "2 Ada 1 30"]);
      await at(270);
      await contest.submit(stranger, "B");
      await worker.judge();
      assert.deepEqual(await at(299), ["1 Virtual 2 290", "2 Ada 1 30", "3 Bo 0 0", "3 Cy 0 0"]);
      assert.deepEqual((await at(301)).slice(0, 2), ["1 Virtual 2 290", "2 Cy 2 500"]);
      await stranger.refused("409", "POST", `${path}/submissions`, contest.entry("A"));
      assert.deepEqual(summary(await contest.board()), FINAL);
    });
  });

  describe("exports", () => {
    const NAMES = ['=HYPERLINK("x")', "../../a;=1+1", "@波前"];
    let contest, organiser, path, ada;
    before(async () => {
      ({ contest, organiser, path, ada } = await closeFinish(NAMES));
      const { id } = await ada.post(`${path}/questions`, { text: "Why?", problem: "A" });
      await organiser.put(`${path}/messages/${id}/answer`, { text: "Because." });
      await contest.conclude();
    });

    test("no cell of the CSV can become a formula", async () => {
      assert.deepEqual((await stranger.get(`${path}/results.csv`)).split("\r\n"), [
        "\ufeffrank,team,team id,affiliation,solved,penalty,A tries,A minute,B tries,B minute",
        `1,"'@波前","","",2,500,1,250,1,250`,
        `2,"'=HYPERLINK(""x"")","","",1,30,1,30,0,`,
        `3,"../../a;'=1+1","","",0,0,0,,1,`,
        "",
      ]);
    });

    test("the archive has every source, under names that stay in their folder", async () => {
      const files = await contest.unzip(`${path}/sources.zip`);
      const entries = await organiser.get(`${path}/submissions`);
      assert.equal(Object.keys(files).length, 4);
      for (const { id, label, verdict } of entries) {
        const pattern = new RegExp(`^\\d+-[\\w波前]+/${label}/${id}-${verdict}\\.hip$`);
        const name = Object.keys(files).find((each) => pattern.test(each));
        assert.equal(files[name], (await organiser.get(`/submissions/${id}`)).source);
      }
      await organiser.refused("404", "GET", `${path}/submissions/0/files`);
    });

    test("the CLICS feed refers only to what it has told, and replays to the scoreboard", async () => {
      const lines = (await organiser.get(`${path}/clics/event-feed`)).trim().split("\n");
      const told = {};
      const REFERENCES = {
        team_id: "teams",
        from_team_id: "teams",
        to_team_id: "teams",
        problem_id: "problems",
        language_id: "languages",
        submission_id: "submissions",
        judgement_type_id: "judgement-types",
        reply_to_id: "clarifications",
      };
      for (const { type, id, data } of lines.map((line) => JSON.parse(line))) {
        for (const [key, kind] of Object.entries(REFERENCES))
          if (data[key]) assert.ok(told[kind][data[key]], `${type} ${id} ${key}`);
        told[type] = { ...told[type], [id]: data };
      }
      assert.ok(JSON.parse(lines.at(-1)).data.end_of_updates);
      assert.equal(told.contest.null.scoreboard_freeze_duration, "1:00:00.000");
      assert.ok(told.problems.A.test_data_count > 0);
      const solves = Object.values(told.judgements)
        .filter((each) => told["judgement-types"][each.judgement_type_id].solved)
        .map((each) => told.submissions[each.submission_id]);
      const { rows } = await stranger.get(`${path}/clics/scoreboard`);
      for (const { team_id, score } of rows)
        assert.equal(solves.filter((each) => each.team_id === team_id).length, score.num_solved);
      assert.deepEqual(told.awards.winner.team_ids, [rows[0].team_id]);
      assert.equal(Object.keys(await contest.unzip(`/${solves[0].files[0].href}`)).length, 1);
    });

    test("the similarity report finds a renamed copy, and a worked kernel", async () => {
      const own = await Contest.create(stack);
      const members = await Promise.all(["Ada", "Bo", "Cy"].map((name) => own.team(name)));
      const kernels = await (await stack.admin()).get("/problems/vector-add/kernels");
      const { name, source } = kernels.findLast((each) => each.language === "hip");
      const original = `__global__ void walk(const float *left, float *sum, int size) {
      while (size-- > 0) { if (left[size] < 0 || size % 3 == 1) continue; sum[size] -= left[size]; }
      switch (size) { case 1: return; default: sum[0] = left[0] ? 1 : 2; } }`;
      await own.goTo(1);
      await own.submit(members[0], "A", {}, original);
      await own.submit(
        members[1],
        "A",
        {},
        original.replaceAll("left", "x").replaceAll(" {", "\n{"),
      );
      await own.submit(members[2], "A", {}, source);
      await worker.judgeAll();
      const report = await own.organiser.get(`${own.path}/similarity`);
      assert.deepEqual(
        report.map(({ first, second }) => `${first.team} ${second.team ?? second.kernel}`).sort(),
        ["Ada Bo", `Cy ${name}`],
      );
    });
  });
});
