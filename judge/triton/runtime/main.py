"""The sandboxed process that records a Triton submission; judge/triton/host.h has the protocol.

It imports Triton once, and forks for each request, so that each call of `solve` starts from the
same Python state. Only Triton's cache of compiled kernels, in /tmp, carries over.
"""

import contextlib
import json
import os
import signal
import struct
import tempfile
import traceback

import stand_in_torch

stand_in_torch.install()  # before Triton looks for PyTorch

import submission  # noqa: E402

CHANNEL_FD = 3
FRAME_HEADER = struct.Struct("QQ")  # the tag and the size, as in judge/channel/frame.h


def run_child(request: bytes, reply_fd: int) -> int:
    """Returns the wait status."""
    child = os.fork()
    if child == 0:
        try:
            os.close(CHANNEL_FD)
            os.setpgid(0, 0)
            submission.answer(json.loads(request), reply_fd)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    _, status = os.waitpid(child, 0)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)  # what the submission started and left
    return status


def serve() -> None:
    with open(CHANNEL_FD, "rb") as requests, open(CHANNEL_FD, "wb", closefd=False) as answers:
        while header := requests.read(FRAME_HEADER.size):
            _, size = FRAME_HEADER.unpack(header)
            with tempfile.TemporaryFile() as left:
                status = run_child(requests.read(size), left.fileno())
                left.seek(0)
                reply = left.read()
            answers.write(FRAME_HEADER.pack(status, len(reply)))
            answers.write(reply)
            answers.flush()
            del reply  # the next child must not find it


if __name__ == "__main__":
    serve()
