"""What kernels need round them: arguments, variables, calls, printing, and each other."""

import unittest

from device import KERNELS, Device, build, library, line_marked

PRINTING = KERNELS / "printing.hip"


class Runtime(unittest.TestCase):
    def setUp(self):
        self.device = Device(build(PRINTING))

    def tearDown(self):
        self.assertEqual(self.device.findings("race", "uninitialized", "out_of_bounds"), [])

    def test_printf_formats_as_c_does(self):
        self.device.launch("print", 2, 40, self.device.filled("f", [i / 4 for i in range(40)]))
        tail = "-7  |-1099511627776 0xff w a string longer than one packet can hold, with room to"
        expected = [f"{b}.{t}: {t / 4:5.2f} {tail} spare   5%" for b in (0, 1) for t in range(40)]
        self.assertEqual(self.device.report()["printed"].splitlines(), expected)

    def test_a_flood_of_printing_is_cut(self):
        self.device.launch("print", 4, 256, self.device.zeroed("f", 256))
        self.assertEqual(len(self.device.report()["printed"]), 65536)

    def test_a_failed_assert_gives_its_condition_thread_and_line(self):
        values = self.device.filled("f", list(range(8)))
        self.device.launch("insist", 1, 5, values)
        self.assertEqual(self.device.attempt("insist", 1, 6, values), "fault")
        line = line_marked(PRINTING, "assertion")
        self.assertIn(f"line {line}, thread 5 of block 0", self.device.message)
        self.assertIn("in[threadIdx.x] < 5 is false", self.device.message)

    def test_variables_start_with_their_values_and_can_be_reset(self):
        out, counters = self.device.empty("i", 4), self.device.variable("counters", "i", 2)
        self.device.variable("weights", "i", 4).write([1, 2, 3, 5])
        self.device.launch("use_variables", 1, 4, out)
        self.assertEqual((out.read(), counters.read()), ([20, 40, 60, 100], [14, 20]))
        library().emu_reset_variables(self.device.emu)
        self.device.launch("use_variables", 1, 4, out)
        self.assertEqual((out.read(), counters.read()), ([20, 40, 60, 80], [14, 20]))

    def test_three_dimensions_and_dynamic_shared_memory_arrive(self):
        out = self.device.empty("i", 24 * 105)
        self.device.launch("tell_shape", (2, 3, 4), (3, 5, 7), out, lds=4 * 105)
        self.assertEqual(out.read(), list(range(4000, 4000 + 24 * 105)))

    def test_recursion_and_flat_pointers_to_all_three_memories_work(self):
        out, fibonacci = self.device.empty("i", 32), [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
        self.device.launch("call_functions", 1, 32, out)
        self.assertEqual(out.read(), [-fibonacci[i % 12] for i in range(32)])

    def test_an_impossible_launch_is_refused_with_its_reason(self):
        out = self.device.empty("i", 1)
        for grid, block, lds, words in (
            (1, 1025, 0, "1 to 1024 threads"),
            (0, 32, 0, "grid of 0"),
            (1, 32, 65537, "65536 bytes"),
        ):
            self.assertEqual(self.device.attempt("tell_shape", grid, block, out, lds=lds), "fault")
            self.assertIn(words, self.device.message)

    def test_fills_and_copies_are_checked_and_take_time(self):
        emu, error = self.device.emu, self.device.error
        first, second = self.device.empty("B", 8, "first"), self.device.zeroed("B", 8)
        self.assertEqual(library().emu_set(emu, first.address, 7, 8, error), 0)
        self.assertEqual(library().emu_copy(emu, second.address + 2, first.address, 4, error), 0)
        self.assertEqual(second.read(), [0, 0, 7, 7, 7, 7, 0, 0])
        self.assertGreaterEqual(self.device.report()["time_ns"], 2 * 2550)
        self.assertEqual(library().emu_set(emu, first.address + 1, 0, 8, error), 1)
        self.assertIn("byte 1 of first", self.device.message)


class Waiting(unittest.TestCase):
    def setUp(self):
        self.device = Device(build(KERNELS / "waiting.hip"), threads=2, budget=10**7)

    def tearDown(self):
        self.assertEqual(self.device.findings("race", "uninitialized"), [])

    def chain(self, blocks, step):
        totals = self.device.empty("i", blocks)
        status = self.device.attempt(
            "chain", blocks, 1024, self.device.zeroed("i", blocks), totals, step
        )
        return status, totals.read()

    def test_blocks_that_look_back_finish(self):
        self.assertEqual(self.chain(500, -1), ("ok", [i * (i + 1) // 2 for i in range(500)]))

    def test_blocks_that_wait_for_later_ones_finish_only_if_the_card_holds_them_all(self):
        self.assertEqual(self.chain(64, 1), ("ok", [sum(range(i, 64)) for i in range(64)]))
        self.assertEqual(self.chain(65, 1)[0], "over_budget")

    def test_the_last_block_may_read_what_the_others_wrote(self):
        out, tickets = self.device.zeroed("i", 1), self.device.zeroed("i", 1)
        self.device.launch("last_block_sums", 300, 64, tickets, self.device.empty("i", 300), out)
        self.assertEqual(out.read(), [sum(range(300))])

    def test_a_lock_orders_its_holders(self):
        out = self.device.zeroed("i", 1)
        self.device.launch("add_under_lock", 50, 128, self.device.zeroed("i", 1), out)
        self.assertEqual(out.read(), [200])

    def test_a_peek_before_compare_and_swap_is_no_race(self):
        out, values = self.device.zeroed("f", 1), [i * 37 % 1001 for i in range(1024)]
        self.device.launch("maximum_by_swapping", 8, 128, self.device.filled("f", values), out)
        self.assertEqual(out.read(), [1000])

    def test_waves_that_spin_on_each_other_finish(self):
        for uses_volatile in 0, 1:
            out = self.device.empty("i", 4)
            self.device.launch("relay", 1, 128, out, uses_volatile)
            self.assertEqual(out.read(), [3210, 321, 32, 3])

    def test_a_cooperative_launch_has_a_grid_barrier(self):
        values = self.device.filled("i", list(range(6400)), read_only=False)
        self.device.launch("rotate_grid", 100, 64, values, 3, cooperative=True)
        self.assertEqual(values.read(), [(i + 3 * 65) % 6400 for i in range(6400)])

    def test_a_grid_barrier_is_refused_in_a_plain_launch_and_in_too_large_a_grid(self):
        values = self.device.zeroed("i", 65 * 1024)
        self.assertEqual(self.device.attempt("rotate_grid", 2, 64, values, 1), "fault")
        self.assertIn("hipLaunchCooperativeKernel", self.device.message)
        status = self.device.attempt("rotate_grid", 65, 1024, values, 1, cooperative=True)
        self.assertEqual(status, "fault")
        self.assertIn("holds only 64", self.device.message)
