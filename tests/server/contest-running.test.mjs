// A running contest: what stays secret, the queue, limits, messages and rejudging.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import {
  ACCEPTED,
  applyEvent,
  asAsked,
  Contest,
  rowOf,
  summary,
  UNLIMITED,
  WRONG,
} from "../support/contest.mjs";
import { eventually, startStack } from "../support/stack.mjs";

let stack, worker, stranger;

async function twoTeams(settings, minute = 10) {
  const contest = await Contest.create(stack, settings);
  const [ada, bo] = [await contest.team("Ada"), await contest.team("Bo")];
  await contest.goTo(minute);
  return { contest, ada, bo, path: contest.path, organiser: contest.organiser };
}

/** Every GET of openapi.json that does not stream, with each of these values in its path. */
function everyRead(values) {
  return stack.server.contract.operations
    .filter(
      ({ method, servers, template }) => method === "GET" && !servers && !/events$/.test(template),
    )
    .flatMap(
      ({ template }) =>
        values[template.split("/")[1]]?.map((value) => template.replace(/\{\w+\}/g, value)) ?? [
          template.replace(/\{\w+\}/g, "1"),
        ],
    )
    .filter((path) => path !== "/openapi.json");
}

/** What each path shows the client, less what differs between any two requests. */
async function snapshot(client, paths) {
  const seen = {};
  for (const path of paths) {
    const { status, text } = await client.request("GET", path);
    seen[path] = `${status} ${text.replace(/"(request_id|time|contest_time)":"[^"]*"/g, "")}`;
  }
  return seen;
}

describe("a running contest", () => {
  before(async () => {
    stack = await startStack({ flags: UNLIMITED });
    worker = await stack.scriptedWorker();
    stranger = await stack.user("stranger");
  });
  after(() => stack.stop());

  describe("secrecy", () => {
    afterEach(() => worker.judgeAll());

    test("a hidden problem does not exist on any route before the start", async () => {
      const { contest, ada, organiser, path } = await twoTeams({}, -5);
      await organiser.post(`${path}/announcements`, { text: "Hidden Gem is hard", problem: "B" });
      const trial = await organiser.submit({ problem: contest.secret });
      await worker.judge();
      const paths = everyRead({
        contests: [contest.slug],
        problems: [contest.secret],
        submissions: [trial],
        users: ["organiser"],
      });
      paths.push("/submissions?user=organiser", `/submissions?problem=${contest.secret}`);
      for (const client of [stack.anonymous, ada])
        for (const [where, seen] of Object.entries(await snapshot(client, paths))) {
          assert.doesNotMatch(seen, /Hidden Gem/, where);
          if (where.includes(contest.secret)) assert.match(seen, /^40[14] /, where);
          else assert.ok(!seen.includes(contest.secret), where);
          if (where.startsWith(path)) assert.ok(!seen.includes("vector-add"), where);
        }
      const practice = { problem: contest.secret, source: "x" };
      await ada.refused("404", "POST", "/submissions", practice);
      await ada.refused("404", "POST", `${path}/questions`, { text: "?", problem: "B" });
      await ada.refused("409", "POST", `${path}/submissions`, contest.entry("B"));
    });

    test("the problems appear by the clock, to viewers who are already watching", async () => {
      const { ada, path } = await twoTeams({}, -0.02);
      const [page, board] = [
        await ada.stream(`${path}/events`),
        await ada.stream(`${path}/scoreboard/events`),
      ];
      await page.until(({ data }) => data.state === "running" && data.problems.length === 2);
      await board.until(({ data }) => data.problems.length === 2);
      page.close();
      board.close();
    });

    test("a team gets no free tries, hints or worked kernels through practice", async () => {
      const { contest, ada } = await twoTeams();
      assert.equal((await stranger.get(`/problems/${contest.secret}`)).title, "Hidden Gem");
      for (const [client, problem] of [
        [ada, "vector-add"],
        [ada, contest.secret],
        [stranger, contest.secret],
      ]) {
        await client.refused("403 contest_only", "POST", "/submissions", { problem, source: "x" });
        for (const help of ["hints", "give-up"])
          await client.refused("403", "POST", `/problems/${problem}/${help}`);
        await client.refused("403", "GET", `/problems/${problem}/kernels`);
      }
      await stranger.submit();
    });

    test("teammates and organisers read a team's submissions, and nobody else", async () => {
      const { contest, ada, bo, organiser, path } = await twoTeams();
      const mate = await stack.user();
      await organiser.put(`${path}/teams/${ada.team.id}/members/${mate.username}`);
      const id = await contest.submit(ada, "A");
      await worker.judge();
      await ada.patch(`/submissions/${id}`, { shared: true });
      for (const client of [mate, organiser]) {
        assert.ok((await client.get(`/submissions/${id}`)).source);
        assert.equal((await client.get(`${path}/submissions?problem=a`))[0].id, id);
      }
      for (const client of [bo, stranger]) {
        for (const tail of ["", "/events", "/judgings"])
          await client.refused("404", "GET", `/submissions/${id}${tail}`);
        assert.deepEqual(await client.get(`${path}/submissions?team=${ada.team.id}`), []);
      }
      const { source } = await ada.get(`/submissions/${id}`);
      const send = (client) => client.post(`${path}/submissions`, { problem: "A", source });
      assert.deepEqual(await send(mate), { id, duplicate: true });
      assert.equal(
        (await send(bo)).duplicate,
        false,
        "a repeat would tell of another team's source",
      );
    });

    test("nothing leaks through the freeze: no verdict, try count or first solve", async () => {
      const { contest, ada, bo, path } = await twoTeams({ scoring: "speed" });
      const early = await contest.submit(ada, "A", { time_ns: 900_000 });
      await worker.judgeAll(asAsked);
      await contest.goTo(250);
      const paths = everyRead({
        contests: [contest.slug],
        problems: ["vector-add", contest.secret],
        submissions: [early, early + 1, early + 2, early + 3],
        users: [ada.username],
      });
      paths.push(`/submissions?user=${ada.username}`);
      const seenByAll = async () => [
        await snapshot(stack.anonymous, paths),
        await snapshot(bo, paths),
      ];
      const before = await seenByAll();
      const live = await bo.stream(`${path}/scoreboard/events`);
      assert.equal((await live.next()).data.cover, "frozen");

      await contest.submit(ada, "B", WRONG);
      await contest.submit(ada, "B", ACCEPTED);
      await contest.submit(ada, "A", { time_ns: 50_000 });
      assert.deepEqual(await seenByAll(), before, "while they wait");
      await worker.judgeAll(asAsked);
      assert.deepEqual(await seenByAll(), before, "once they are judged");

      assert.equal(rowOf(await contest.board("jury"), "Ada").cells[1].first, true);
      const own = await ada.get(`${path}/standing`);
      assert.deepEqual([own.solved, own.rank, own.cells[1].first], [2, null, false]);
      await contest.organiser.patch(`${path}/teams/${bo.team.id}`, { name: "Renamed" });
      const { data } = await live.next();
      assert.deepEqual(
        data.rows.map((row) => row.name),
        ["Renamed"],
        "no event came before this",
      );
      live.close();
    });
  });

  describe("running", () => {
    afterEach(() => worker.judgeAll());

    test("the submission's time counts, never the judging's, and the board is live", async () => {
      const { contest, ada, bo, path } = await twoTeams();
      const guest = await contest.team("Guest", { ranked: false });
      const live = await stack.anonymous.stream(`${path}/scoreboard/events`);
      await contest.submit(guest, "A");
      await contest.submit(ada, "A", WRONG);
      await contest.submit(ada, "A", { verdict: "compile_error" });
      await contest.goTo(17.5);
      await contest.submit(ada, "A");
      await contest.submit(bo, "B");
      await contest.goTo(200);
      const jobs = [];
      for (let job = await worker.claim(); job; job = await worker.claim()) jobs.unshift(job);
      for (const job of jobs) await worker.finish(job, asAsked(job));
      const board = await contest.board();
      assert.deepEqual(summary(board), ["- Guest 1 10", "1 Bo 1 17", "2 Ada 1 37"]);
      assert.equal(rowOf(board, "Ada").cells[0].first, true);
      let followed;
      await live.until(({ data }) => {
        followed = applyEvent(followed, data);
        return followed.rows.every(
          (row) => row.solved && row.cells.every((cell) => !cell?.pending),
        );
      });
      assert.deepEqual(followed, board);
      live.close();
      await contest.goTo(300);
      await ada.refused(
        "409 contest_not_running",
        "POST",
        `${path}/submissions`,
        contest.entry("B"),
      );
    });

    test("contest jobs go before practice, and a flood delays only its own team", async () => {
      const { contest, ada, bo } = await twoTeams();
      const practice = await stranger.submit();
      const flood = [];
      for (let i = 0; i < 6; i++) flood.push(await contest.submit(ada, "A"));
      const modest = [await contest.submit(bo, "A"), await contest.submit(bo, "B")];
      const order = (await worker.judgeAll()).map((job) => job.submission_id);
      assert.deepEqual(order, [
        flood[0],
        modest[0],
        flood[1],
        modest[1],
        ...flood.slice(2),
        practice,
      ]);
    });

    test("the contest's limits, languages and device hold", async () => {
      const settings = { submission_limit: 2, pending_limit: 1, languages: ["cuda"] };
      const { contest, ada, path } = await twoTeams({ ...settings, forbids_libraries: true });
      const body = (fields) => ({ ...contest.entry("A"), language: "cuda", ...fields });
      const send = (fields) => ada.request("POST", `${path}/submissions`, body(fields));
      assert.equal((await send({ language: "hip" })).status, 422);
      assert.equal((await send({ mode: "test" })).status, 422);
      const together = await Promise.all([send(), send(), send()]);
      assert.deepEqual(together.map(({ status }) => status).sort(), [201, 429, 429]);
      const job = await worker.judge(WRONG);
      assert.deepEqual([job.forbids_libraries, job.device_model], [true, "emu"]);
      await send();
      await worker.judge(WRONG);
      assert.equal((await send()).body.code, "submission_limit");
      assert.equal((await send({ mode: "sample" })).status, 201);
      await worker.judge();
      assert.equal(rowOf(await contest.board(), "Ada").solved, 0, "the example solves nothing");
      await stranger.refused("403 no_team", "POST", `${path}/submissions`, body());
    });

    test("a disqualified team leaves the board and its honours, and can come back", async () => {
      const { contest, ada, bo, organiser, path } = await twoTeams();
      for (const member of [ada, bo]) await contest.submit(member, "A");
      await worker.judgeAll();
      const team = `${path}/teams/${ada.team.id}`;
      await organiser.refused("409", "DELETE", team);
      await organiser.patch(team, { disqualified: true, reason: "Copied" });
      const board = await contest.board();
      assert.deepEqual([summary(board), board.rows[0].cells[0].first], [["1 Bo 1 10"], true]);
      await ada.refused("403 disqualified", "POST", `${path}/submissions`, contest.entry("B"));
      const [entry] = await organiser.get(`${path}/audit`);
      assert.deepEqual([entry.action, entry.details.reason], ["team.disqualify", "Copied"]);
      await organiser.patch(team, { disqualified: false });
      assert.equal(rowOf(await contest.board(), "Ada").cells[0].first, true);
    });

    test("a question stays between its team and the jury unless it is answered for all", async () => {
      const { ada, bo, organiser, path } = await twoTeams();
      const live = await bo.stream(`${path}/events`);
      const own = await ada.stream(`${path}/events`);
      const { id } = await ada.post(`${path}/questions`, { text: "Is N even?", problem: "b" });
      await organiser.put(`${path}/messages/${id}/answer`, { text: "No." });
      await own.until(({ event, data }) => event === "messages" && data[0]?.answer === "No.");
      own.close();
      assert.deepEqual(await bo.get(`${path}/messages`), []);
      await organiser.put(`${path}/messages/${id}/answer`, { text: "Not always.", public: true });
      await organiser.post(`${path}/announcements`, { text: "Lunch." });
      const { data } = await live.until(
        (each) => each.event === "messages" && each.data.length === 2,
      );
      assert.deepEqual(
        data.map((message) => [message.team, message.problem, message.answer]),
        [
          [null, null, "Lunch."],
          [null, "B", "Not always."],
        ],
      );
      live.close();
      for (let i = 0; i < 10; i++) await bo.post(`${path}/questions`, { text: "Why?" });
      await bo.refused("429", "POST", `${path}/questions`, { text: "Why?" });
    });

    test("a killed judge leaves no judging hanging, and costs the team nothing", async () => {
      const { contest, ada } = await twoTeams();
      const id = await contest.submit(ada, "A");
      const lost = await worker.claim();
      await stack.sql(`UPDATE jobs SET lease_until = now() WHERE id = ${lost.id}`);
      await worker.finish(await eventually(() => worker.claim(1)));
      await assert.rejects(worker.finish(lost, WRONG), /lease_lost/);
      assert.deepEqual(summary(await contest.board())[0], "1 Ada 1 10");
      assert.equal((await ada.get(`/submissions/${id}/judgings`)).length, 1);
    });

    test("one team's output flood and judge errors close the problem to nobody", async () => {
      const { contest, ada, bo } = await twoTeams();
      await contest.submit(ada, "B", { verdict: "runtime_error" });
      await worker.judge({ verdict: "runtime_error", printed: "x".repeat(4_000_000) });
      await contest.submit(ada, "B", { verdict: "judge_error" });
      await contest.submit(bo, "B");
      await worker.judgeAll(asAsked);
      const board = await contest.board();
      assert.deepEqual([rowOf(board, "Bo").solved, rowOf(board, "Ada").cells[1].tries], [1, 1]);
    });
  });

  describe("rejudging", () => {
    async function misjudged() {
      const { contest, ada, bo, ...rest } = await twoTeams();
      const wronged = await contest.submit(ada, "B", WRONG);
      await contest.goTo(20);
      await contest.submit(bo, "B");
      await contest.goTo(30);
      await contest.submit(ada, "B");
      await worker.judgeAll(asAsked);
      return { contest, ada, wronged, ...rest };
    }
    const firsts = (board) => board.rows.filter((row) => row.cells[1].first).map((row) => row.name);

    test("an earlier submission that becomes right counts, and is the only first", async () => {
      const { contest, ada, wronged, organiser, path } = await misjudged();
      await contest.bring({ title: "Hidden Gem", cases: [{ N: 5 }] });
      const before = await contest.board();
      assert.deepEqual([summary(before), firsts(before)], [["1 Bo 1 20", "2 Ada 1 50"], ["Bo"]]);
      const { id, total } = await organiser.post(`${path}/rejudges`, {
        problem: "B",
        reason: "Bug",
      });
      const rejudge = `${path}/rejudges/${id}`;
      await organiser.refused("409 judgings_pending", "POST", `${rejudge}/apply`);
      await organiser.refused("409", "POST", `${path}/rejudges`, { submission: wronged });
      const jobs = await worker.judgeAll(ACCEPTED);
      assert.deepEqual([total, jobs.map((job) => job.problem.version)], [3, [2, 2, 2]]);

      const { changes, moves } = await organiser.get(rejudge);
      assert.deepEqual(
        changes.map((each) => [each.submission_id, each.old_verdict, each.new_verdict]),
        [[wronged, "wrong_answer", "accepted"]],
      );
      assert.deepEqual(
        moves.map((each) => `${each.team} ${each.old.rank}>${each.new.rank}`),
        ["Ada 2>1", "Bo 1>2"],
      );
      assert.deepEqual(await contest.board(), before, "a preview changes nothing");
      assert.equal((await ada.get(`/submissions/${wronged}/judgings`)).length, 1);

      const applies = [1, 2].map(() => organiser.request("POST", `${rejudge}/apply`));
      assert.deepEqual((await Promise.all(applies)).map(({ status }) => status).sort(), [200, 409]);
      const board = await contest.board();
      assert.deepEqual([summary(board), firsts(board)], [["1 Ada 1 10", "2 Bo 1 20"], ["Ada"]]);
      const judgings = await ada.get(`/submissions/${wronged}/judgings`);
      assert.deepEqual(
        judgings.map(({ verdict, effective }) => `${verdict} ${effective}`),
        ["accepted true", "wrong_answer false"],
        "the old judging is kept, and one is valid",
      );
      assert.deepEqual((await organiser.get(rejudge)).changes, changes);
    });

    test("a cancelled rejudge, and the judge's own error, change nothing", async () => {
      const { contest, ada, wronged, organiser, path } = await misjudged();
      const before = await contest.board();
      await organiser.refused("422", "POST", `${path}/rejudges`, {});
      await (await stack.admin()).refused("409", "POST", `/admin/submissions/${wronged}/rejudge`);
      const byTeam = await organiser.post(`${path}/rejudges`, { team: ada.team.id });
      await worker.judge(ACCEPTED);
      const running = await worker.claim();
      await organiser.post(`${path}/rejudges/${byTeam.id}/cancel`);
      await assert.rejects(worker.finish(running, WRONG), /lease_lost/);
      const single = await organiser.post(`${path}/rejudges`, { submission: wronged });
      await worker.judgeAll({ verdict: "judge_error" });
      await organiser.post(`${path}/rejudges/${single.id}/apply`);
      assert.deepEqual(await contest.board(), before);
      const states = (await organiser.get(`${path}/rejudges`)).map(({ state }) => state);
      assert.deepEqual(states, ["applied", "cancelled"]);
    });
  });
});
