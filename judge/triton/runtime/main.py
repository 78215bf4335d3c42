"""The sandboxed process that records a Triton submission; judge/triton/host.h has the protocol.

It imports Triton once, and forks for each request, so that each call of `solve` starts from the
same Python state. Only Triton's cache of compiled kernels, in /tmp, carries over.
"""

import contextlib
import json
import os
import signal
import struct
import traceback

import stand_in_torch

stand_in_torch.install()  # before Triton looks for PyTorch

import submission  # noqa: E402

CHANNEL_FD = 3


def serve() -> None:
    with open(CHANNEL_FD, "rb", closefd=False) as requests:
        for line in requests:
            child = os.fork()
            if child == 0:
                try:
                    os.close(CHANNEL_FD)
                    os.setpgid(0, 0)
                    submission.answer(json.loads(line))
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            _, status = os.waitpid(child, 0)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # what the submission started and left
            os.write(CHANNEL_FD, struct.pack("i", status))


if __name__ == "__main__":
    serve()
