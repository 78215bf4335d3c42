"""Faults and slow spots are named with their lines, and correct kernels raise none."""

import math
import unittest

from device import KERNELS, Device, build, line_marked

FILE = KERNELS / "faults.hip"
FAULTS = ("fault", "out_of_bounds", "race", "uninitialized")


class FindingTest(unittest.TestCase):
    def setUp(self):
        self.device = Device(build(FILE))
        self.counting = self.device.filled("f", [float(i) for i in range(1, 129)])
        self.out = self.device.empty("f", 128)

    def assert_finding(self, kind, mark, *words):
        [finding] = self.device.findings(kind)
        self.assertEqual(finding["line"], line_marked(FILE, mark))
        for word in words:
            self.assertIn(word, finding["message"])

    def assert_race(self, *marks):
        [race] = self.device.findings("race")
        lines = {line_marked(FILE, mark) for mark in marks}
        self.assertEqual({race["line"], race["other_line"]}, lines)

    def assert_clean(self):
        self.assertEqual(self.device.findings(*FAULTS), [])
        self.device.begin_run()

    def assert_faults(self, *launch):
        self.assertEqual(self.device.attempt(*launch), "fault")


class Bounds(FindingTest):
    def test_a_read_just_past_the_end_is_a_finding_and_gives_poison(self):
        self.device.launch("copy_shifted", 2, 64, self.counting, self.out, 1, 0)
        self.assert_finding("out_of_bounds", "global read", "Thread 63 of block 1", "in[128]")
        self.assertEqual(self.out.read()[126], 128)
        self.assertTrue(math.isnan(self.out.read()[127]))

    def test_a_read_just_before_the_start_is_a_finding(self):
        self.device.launch("copy_shifted", 2, 64, self.counting, self.out, -2, 0)
        self.assert_finding("out_of_bounds", "global read", "Thread 0 of block 0", "in[-2]")

    def test_a_wide_read_that_straddles_the_end_keeps_what_is_inside(self):
        self.device.launch("copy_wide", 1, 2, self.device.filled("f", [1, 2, 3, 4, 5, 6]), self.out)
        self.assertEqual(self.out.read()[:6], [1, 2, 3, 4, 5, 6])
        self.assertIn("in[6]", self.device.findings("out_of_bounds")[0]["message"])

    def test_a_wild_read_faults(self):
        self.assert_faults("copy_shifted", 1, 64, self.counting, self.out, 1 << 20, 0)
        self.assert_finding("out_of_bounds", "global read", "in[1048576]")

    def test_a_write_one_past_the_end_faults(self):
        self.assert_faults("copy_shifted", 2, 64, self.counting, self.out, 0, 1)
        self.assert_finding("out_of_bounds", "global write", "writes out[128]", "128 elements")

    def test_only_a_write_that_changes_an_input_faults(self):
        self.device.launch("copy_shifted", 1, 32, self.counting, self.counting, 0, 0)
        self.assert_faults("copy_shifted", 1, 32, self.counting, self.counting, 1, 0)
        self.assert_finding("out_of_bounds", "global write", "read-only")

    def test_a_read_outside_shared_memory_is_a_finding_and_gives_zero(self):
        self.device.launch("shared_shifted", 1, 64, self.out, 1, 0)
        self.assert_finding("out_of_bounds", "shared read", "Thread 63", "byte 256")
        self.assertEqual(self.out.read()[62:64], [63, 0])

    def test_a_write_outside_shared_memory_faults(self):
        self.assert_faults("shared_shifted", 1, 64, self.out, 0, -1)
        self.assert_finding("out_of_bounds", "shared write", "byte -4")

    def test_a_fault_inside_a_header_has_the_line_of_the_call(self):
        self.assert_faults("call_header", 1, 32, self.device.zeroed("i", 32), 1)
        self.assert_finding("out_of_bounds", "header call", "out[32]")

    def test_an_opcode_that_is_left_out_is_named(self):
        self.assertEqual(self.device.attempt("cube_face", 1, 1, self.out), "unsupported")
        self.assertIn("v_cube", self.device.message)


class Uninitialized(FindingTest):
    def test_shared_memory_that_only_an_earlier_block_wrote_is_found(self):
        self.device.launch("shared_shifted", 1, 64, self.out, 0, 0)
        self.assert_clean()
        self.device.launch("shared_shifted", 1, 32, self.out, 1, 0)
        self.assert_finding("uninitialized", "shared read", "Thread 31", "byte 128")
        self.assertEqual(self.out.read()[31] * 0, 0)  # a leftover, as on a card, and no NaN

    def test_a_local_array_is_checked(self):
        self.device.launch("local_array", 1, 32, self.out, 10, 8)
        self.assertEqual(self.out.read()[2:4], [16, 27])
        self.assert_clean()
        self.device.launch("local_array", 1, 32, self.out, 10, 9)
        self.assert_finding("uninitialized", "local read", "Thread 1 ", "private memory")

    def test_a_scratch_buffer_is_checked_until_it_is_written(self):
        scratch = self.device.empty("f", 128, "scratch")
        self.device.launch("copy_shifted", 1, 32, self.device.filled("i", [-1] * 32), scratch, 0, 0)
        self.device.launch("copy_shifted", 1, 32, scratch, self.out, 0, 0)
        self.assert_clean()
        self.device.launch("copy_shifted", 1, 64, scratch, self.out, 0, 0)
        self.assert_finding("uninitialized", "global read", "scratch[32]")


class Races(FindingTest):
    def test_a_missing_barrier_after_a_write_names_both_lines(self):
        self.device.launch("reverse_tile", 1, 64, self.counting, self.out, 1)
        self.assert_clean()
        self.device.launch("reverse_tile", 1, 64, self.counting, self.out, 0)
        self.assert_race("tile write", "tile read")

    def test_a_missing_barrier_before_a_tile_is_reused_is_found(self):
        self.device.launch("reuse_tile", 1, 64, self.counting, self.out, 2, 1)
        self.assert_clean()
        self.device.launch("reuse_tile", 1, 64, self.counting, self.out, 2, 0)
        self.assert_race("reuse write", "reuse read")

    def test_a_wave_does_not_run_so_far_ahead_that_it_spoils_a_tile_in_use(self):
        outputs = []
        for barrier in 1, 0:
            self.device.launch("reuse_tile", 1, 64, self.counting, self.out, 2, barrier)
            outputs.append(self.out.read()[:64])
        self.assertEqual(outputs[0], outputs[1])

    def test_a_missing_barrier_after_a_write_spoils_the_output(self):
        self.device.launch("reverse_tile", 1, 64, self.counting, self.out, 0)
        self.assertNotEqual(self.out.read()[0], self.counting.read()[63])

    def test_a_race_is_found_when_the_output_is_right(self):
        self.device.launch("lucky_broadcast", 1, 64, self.counting, self.out)
        self.assertEqual(self.out.read()[:64], [1] * 64)
        self.assert_race("lucky write", "lucky read")

    def test_atomics_race_with_the_write_that_clears_their_counter(self):
        self.device.launch("count_in_shared", 1, 64, self.out, 1)
        self.assert_clean()
        self.device.launch("count_in_shared", 1, 64, self.out, 0)
        self.assert_race("counter cleared", "counter raised")

    def test_blocks_race_in_global_memory_and_launches_do_not(self):
        total = self.device.zeroed("i", 1)
        self.device.launch("add_without_atomic", 1, 32, total)
        self.device.launch("add_without_atomic", 1, 32, total)
        self.assert_clean()
        self.device.launch("add_without_atomic", 2, 32, total)
        self.assert_finding("race", "unguarded sum", "another block", "out[0]")

    def test_writes_of_the_same_value_are_exempt(self):
        self.device.launch("all_write_the_same", 3, 128, self.counting, self.out)
        self.assert_clean()

    def test_waves_may_share_a_word_byte_by_byte(self):
        self.device.launch("interleave_bytes", 1, 128, self.out)
        self.assert_clean()

    def test_a_lockstep_reduction_with_early_returns_is_clean(self):
        self.device.launch("lockstep_sum", 1, 128, self.counting, self.out, 64)
        self.assertEqual(self.out.read()[0], 128 * 129 / 2)
        self.assert_clean()


class SlowSpots(FindingTest):
    def test_a_strided_read_gives_bytes_fetched_against_bytes_used(self):
        spread = self.device.zeroed("f", 128 * 32)
        self.device.launch("gather", 2, 64, spread, self.out, 1)
        self.assertEqual(self.device.findings("uncoalesced"), [])
        self.device.begin_run()
        self.device.launch("gather", 2, 64, spread, self.out, 32)
        self.assert_finding("uncoalesced", "strided read", "16384 bytes are fetched and 512 are")

    def test_a_bank_conflict_gives_its_ways(self):
        for stride, ways in (1, None), (33, None), (0, None), (2, 2), (8, 8), (32, 32):
            self.device.begin_run()
            self.device.launch("shared_strided", 1, 32, self.out, stride)
            if ways:
                self.assert_finding("bank_conflict", "strided write", f"A {ways}-way")
            else:
                self.assertEqual(self.device.findings("bank_conflict"), [])

    def test_spilled_registers_come_back_right_and_lower_occupancy(self):
        values = [float(i % 7) for i in range(260 * 32)]
        out = self.device.empty("f", len(values))
        self.device.launch("spill", 1, 32, self.device.filled("f", values), out, 1)
        for i in range(len(values)):
            values[i] += values[(i + 32) % len(values)]
        self.assertEqual(out.read(), values)
        [spill] = self.device.findings("spill")
        self.assertRegex(spill["message"], r"\d+ registers spill")
        self.assertGreater(spill["line"], 0)
        self.assert_clean()

    def test_low_occupancy_names_its_cause(self):
        source, out = self.device.zeroed("f", 1 << 16), self.device.empty("f", 1 << 16)
        self.device.launch("gather", 1024, 64, source, out, 1, lds=32768)
        [finding] = self.device.findings("occupancy")
        self.assertIn("12.5%, because each block takes 32768 bytes", finding["message"])
        self.assertEqual(self.device.report()["kernels"][0]["occupancy_limit"], "lds")


class Budget(FindingTest):
    def test_a_wait_for_ever_reaches_the_budget_and_has_its_line(self):
        self.device.begin_run(100000)
        flag = self.device.zeroed("i", 1)
        self.assertEqual(self.device.attempt("spin", 4, 32, flag, 2, self.out), "over_budget")
        self.assert_finding("fault", "endless wait", "100000 wave instructions")

    def test_a_huge_grid_of_short_waves_reaches_the_budget(self):
        self.device.begin_run(100000)
        launch = ("shared_strided", (2**31 - 1, 65535), 32, self.out, 1)
        self.assertEqual(self.device.attempt(*launch), "over_budget")

    def test_the_first_failure_in_block_order_is_reported_on_any_number_of_threads(self):
        for budget, status, words in (
            (10**9, "fault", "block 300 "),
            (10**6, "over_budget", "limit"),
        ):
            for threads in 1, 2, 5:
                device = Device(build(FILE), threads, budget)
                launch = ("work_then_stray", 600, 64, device.empty("f", 600 * 64), 2000, 300)
                self.assertEqual(device.attempt(*launch), status)
                self.assertIn(words, device.message)
