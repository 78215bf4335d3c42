"""Drives the emulator directly (judge/emu/emu.h), for tests that need no problem around them."""

import ctypes
import struct
import subprocess
from ctypes import Structure, byref, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p

from support import ROOT, hip_compiler

INSTRUCTION_BUDGET = 10**8


class Buffer(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("size", c_uint64),
        ("element_size", c_uint32),
        ("read_only", c_bool),
        ("uninitialized", c_bool),
    )


class Launch(Structure):
    _fields_ = (
        ("module", c_int),
        ("kernel", c_char_p),
        ("grid", c_uint32 * 3),
        ("block", c_uint32 * 3),
        ("dynamic_lds", c_uint32),
        ("arguments", c_char_p),
        ("argument_size", c_size_t),
        ("cooperative", c_bool),
    )


library = ctypes.CDLL(str(ROOT / "build/stand-in/libemu.so"))
for returns_address in ("emu_create", "emu_allocate", "emu_memory", "code_object_read"):
    getattr(library, returns_address).restype = c_void_p


def build(source, *flags):
    """The gfx1201 code object of HIP source."""
    command = [*hip_compiler(), "--offload-device-only", "--no-gpu-bundle-output", *flags]
    done = subprocess.run(
        [*command, "-", "-o", "-"], input=source.encode(), capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


class Emulator:
    def __init__(self, code):
        self.error = ctypes.create_string_buffer(1024)
        self.emu = c_void_p(library.emu_create(1, self.error))
        module = library.code_object_read(code, c_size_t(len(code)), self.error)
        assert module, self.error.value
        assert library.emu_load(self.emu, c_void_p(module), self.error) == 0, self.error.value

    def memory(self, address, size):
        return library.emu_memory(self.emu, c_uint64(address), c_uint64(size))

    def run(self, kernel, threads, *contents):
        """Runs `kernel`, whose arguments are all pointers, and returns each buffer's bytes."""
        places = []
        for data in contents:
            place = library.emu_allocate(self.emu, byref(Buffer(b"data", len(data), 1)), self.error)
            ctypes.memmove(self.memory(place, len(data)), data, len(data))
            places.append(place)
        arguments = struct.pack(f"{len(places)}Q", *places)
        block = min(threads, 256)
        geometry = (threads // block, 1, 1), (block, 1, 1)
        launch = Launch(0, kernel.encode(), *geometry, 0, arguments, len(arguments))
        library.emu_begin_run(self.emu, c_uint64(INSTRUCTION_BUDGET))
        status = library.emu_launch(self.emu, byref(launch), self.error)
        assert status == 0, f"{kernel}: {self.error.value.decode()}"
        results = []
        for place, data in zip(places, contents):
            results.append(ctypes.string_at(self.memory(place, len(data)), len(data)))
            library.emu_release(self.emu, c_uint64(place))
        return results
