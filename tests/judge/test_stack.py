"""A kernel that recurses has the same stack on every device."""

from support import DEVICE, JudgeTest, judge, vector_add

RECURSION = """__device__ __noinline__ int depth(int n) {
    volatile int frame[64];
    frame[n % 64] = 1;
    return n ? depth(n - 1) + frame[n % 64] : 0;
}"""


def recursing(levels, stack_bytes=None):
    """Each level takes a little over 256 bytes."""
    body = f"if (i < N) C[i] = A[i] + B[i] + (depth({levels} + (N < 0)) - {levels});"
    host = f"cudaDeviceSetLimit(cudaLimitStackSize, {stack_bytes});" if stack_bytes else ""
    source = vector_add(body, threads="32", before=RECURSION, host=host)
    return judge("vector-add", source, mode="sample")


class Stack(JudgeTest):
    def test_it_has_16_kib_unasked(self):
        self.assert_verdict(recursing(40), "accepted")

    def test_host_code_can_ask_for_more(self):
        self.assert_verdict(recursing(100, 40000), "accepted")
        words = [] if DEVICE.startswith("cuda") else ["calls nest too deeply"]
        self.assert_verdict(recursing(100), "runtime_error", *words)

    def test_more_than_the_limit_is_refused_and_never_dropped(self):
        self.assert_verdict(recursing(1, 1 << 20), "runtime_error", "stack of 1048576", "65536")
