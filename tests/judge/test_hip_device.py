"""The whole `hip` path, against a stand-in libamdhip64 whose card is the emulator."""

import fcntl
import json
import shutil
import tempfile
import threading
from pathlib import Path

from support import ADD, ROOT, JudgeTest, findings, judge, line_of, vector_add, wavejudge

RANKED_N = 1500


class HipDevice(JudgeTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        library = shutil.copy(ROOT / "build/stand-in/libamdhip64.so", self.folder)
        self.environment = {
            "WAVEJUDGE_HIP_LIBRARY": library,
            "WAVEJUDGE_LOCK_FOLDER": str(self.folder),
        }
        self.problem = shutil.copytree(ROOT / "problems/vector-add", self.folder / "problem")
        ranked = {"gpu": {"N": RANKED_N}, "emu": {"N": 1024}}
        self.change_problem(cases=[{"N": 33}], ranked=ranked)

    def change_problem(self, **members):
        path = self.problem / "problem.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), **members}))

    def judge(self, source, *options, behaviour="", mode="rank"):
        (self.folder / "behaviour").write_text(behaviour)
        return judge(
            self.problem, source, *options, mode=mode, device="hip", environment=self.environment
        )

    def test_the_discrete_card_measures_and_the_emulator_explains(self):
        source = vector_add(
            "if (i < N) C[i] = A[i] + B[i] + (A[N] == 1);", before="__device__ int v;"
        )
        result = self.judge(source, "--confirm")
        self.assert_verdict(result, "accepted")
        self.assertEqual((result["device"], result["timing"]), ("hip", "measured"))
        self.assertEqual(result["device_model"], "stand-in-card-gfx1201")
        self.assertEqual((result["ranked"], result["runs"], result["card"]), (True, 31, "ok"))
        self.assertRegex(result["environment"]["driver"], r"^HIP [67]\.\d")
        self.assertEqual(findings(result, "out_of_bounds")[0]["line"], line_of(source, "A[N]"))
        [kernel] = result["profile"]["kernels"]
        self.assertGreater(kernel["time_ns"], 0)
        self.assertGreater(kernel["instructions"]["vector"], 0)

    def test_variables_and_uploads_are_fresh_in_every_run(self):
        source = vector_add(
            "if (i < N) C[i] = A[i] * scale + B[i] + runs; __syncthreads(); if (i == N) runs++;",
            blocks="1",
            threads="1024",
            before="__constant__ float scale; __device__ int runs;",
            host="float one = 1; hipMemcpyToSymbol(scale, &one, sizeof one);",
        )
        self.change_problem(ranked={"gpu": {"N": 900}, "emu": {"N": 800}})
        self.assert_verdict(self.judge(source), "accepted")

    def test_a_long_plan_never_fills_the_queue_behind_the_gate(self):
        many = "for (int n = 0; n < 1100; n++) hipMemset(C, n, 4);"
        self.assert_verdict(self.judge(vector_add(ADD, host=many)), "accepted")

    def test_the_card_finds_what_happens_only_at_its_ranked_size(self):
        for fault, verdict, words in [
            ("C[N + 2] = 0", "runtime_error", "past the end of C"),
            ("C[N + 2] = A[N + 2]", "runtime_error", "past the end of C"),
            ("((float *)A)[-1] = 0", "runtime_error", "before the start of A"),
            ("((float *)B)[7] = 1e9f", "runtime_error", "B was changed at index 7"),
            ("C[0] = 1e9f", "wrong_answer", "C[0] is 1000000000"),
            ("C[1ll << 38] = 0", "runtime_error", "faulted"),
        ]:
            with self.subTest(fault):
                source = vector_add(f"{ADD} if (i == 0 && N == {RANKED_N}) {fault};")
                self.assert_verdict(self.judge(source), verdict, words)

    def test_an_endless_loop_or_a_wild_write_never_reaches_the_card(self):
        for body, verdict in [
            ("while (*(volatile const float *)A < 1e9f) {}", "time_limit"),
            ("C[1ll << 38] = 0;", "runtime_error"),
        ]:
            result = self.judge(vector_add(body))
            self.assert_verdict(result, verdict, "before it reached the card")
            self.assertEqual(result["stages"]["card_ns"], 0)

    def test_code_that_asks_for_the_queue_never_reaches_the_card(self):
        body = ADD + " if (N < 0) C[0] = (long)__builtin_amdgcn_queue_ptr();"
        self.assert_verdict(self.judge(vector_add(body)), "rule_violation", "may not run on a card")

    def test_faults_aborts_and_hangs_are_the_submissions_and_the_card_is_probed(self):
        for behaviour, verdict, words, card in [
            ("error", "runtime_error", "illegal memory access", "ok"),
            ("abort", "runtime_error", "Memory access fault", "ok"),
            ("hang", "time_limit", "5 s", "hung"),
            ("abort sick", "runtime_error", "faulted", "sick"),
        ]:
            with self.subTest(behaviour):
                result = self.judge(vector_add(ADD), behaviour=behaviour, mode="sample")
                self.assert_verdict(result, verdict, words)
                self.assertEqual(result["card"], card)

    def test_a_busy_card_gives_no_rank(self):
        result = self.judge(vector_add(ADD), behaviour="busy")
        self.assert_verdict(result, "accepted")
        self.assertFalse(result["ranked"])
        self.assertIn("busy", result["unranked_reason"])

    def test_events_that_run_slow_are_caught_by_the_hosts_clock(self):
        result = self.judge(vector_add(ADD), behaviour="slow-clock")
        self.assert_verdict(result, "judge_error", "clock disagreed")

    def test_only_a_time_under_the_physical_floor_is_held(self):
        self.assertFalse(self.judge(vector_add(ADD), behaviour="known")["held"])
        self.change_problem(work={"operations": "N * 2^40"})
        result = self.judge(vector_add(ADD), behaviour="known")
        self.assertEqual((result["held"], result["ranked"]), (True, False))

    def test_a_judging_waits_for_the_cards_lock(self):
        results = []
        waiting = threading.Thread(
            target=lambda: results.append(self.judge(vector_add(ADD), mode="sample"))
        )
        path = self.folder / "wavejudge-0000:01:00.0.lock"
        with path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            waiting.start()
            while waiting.is_alive() and not is_awaited(path):
                waiting.join(0.05)
            self.assertEqual(results, [])
        waiting.join()
        self.assert_verdict(results[0], "accepted")

    def test_no_card_is_a_judge_error_that_says_what_to_check(self):
        result = self.judge(vector_add(ADD), behaviour="no-device")
        self.assert_verdict(result, "judge_error", "finds no card", "/dev/kfd")

    def test_doctor_picks_the_discrete_card_and_names_a_sick_one(self):
        (self.folder / "behaviour").write_text("sick")
        done = wavejudge("doctor", "--device", "hip", "--quick", environment=self.environment)
        self.assertEqual(done.returncode, 1)
        self.assertIn("hip:1, Stand-in Card (gfx1201)", done.stdout)
        self.assertRegex(done.stdout, "FAILED probe kernel .*dmesg")

    def test_doctor_measures_the_peaks_and_offers_a_table_entry(self):
        (self.folder / "share/wavejudge").mkdir(parents=True)
        (self.folder / "lib").symlink_to(ROOT / "build/lib")
        (self.folder / "share/wavejudge/kernels").symlink_to(ROOT / "kernels")
        problems = self.folder / "share/wavejudge/problems"
        shutil.copytree(self.problem, problems / "vector-add")
        shutil.copy(ROOT / "problems/ladders.json", problems)
        environment = {**self.environment, "WAVEJUDGE_PREFIX": str(self.folder)}
        done = wavejudge("doctor", "--device", "hip", "--quick", environment=environment)
        for subject in "bandwidth", "float32", "float16 matrix", "vector-add":
            self.assertRegex(done.stdout, f"\nok +{subject} ")
        self.assertIn('{"stand-in-card-gfx1201", "Stand-in Card", "hip"', done.stdout)


def is_awaited(path):
    inode = f":{path.stat().st_ino} "
    return any(
        "->" in line and inode in line for line in Path("/proc/locks").read_text().split("\n")
    )
