"""A private view of the file system, for this process and what it starts."""

import ctypes
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

NEW_MOUNTS, NEW_USERS = 0x20000, 0x10000000
BIND, MOVE, RECURSIVE, PRIVATE = 0x1000, 0x2000, 0x4000, 0x40000

libc = ctypes.CDLL(None, use_errno=True)


def check(status: int, action: str) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), f"cannot {action}: {os.strerror(ctypes.get_errno())}")


def mount(source: object, target: Path, kind: str = "", flags: int = 0, options: str = "") -> None:
    words = [os.fsencode(str(word)) for word in (source, target, kind)]
    check(libc.mount(*words, ctypes.c_ulong(flags), options.encode()), f"mount {target}")


def enter_own_view() -> None:
    """Root keeps the machine's users, which PostgreSQL needs. Anyone else stays who they are."""
    user, group = os.geteuid(), os.getegid()
    check(libc.unshare(NEW_MOUNTS | (NEW_USERS if user else 0)), "make a mount namespace")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    mount("none", Path("/"), flags=RECURSIVE | PRIVATE)


def show(source: Path, target: Path) -> None:
    """Makes `target`, where need be, and has it show `source`."""
    if source.is_symlink() and not target.exists():
        target.symlink_to(source.readlink())
        return
    if source.is_dir():
        target.mkdir(parents=True, exist_ok=True)
    elif not target.exists():
        target.touch()
    mount(source, target, flags=BIND | RECURSIVE)


def replace(folder: Path, fill: Callable[[Path], None]) -> None:
    """Covers `folder` with one in memory, which `fill` sets up while the old one can be seen."""
    draft = Path(tempfile.mkdtemp())
    mount("tmpfs", draft, "tmpfs", options="mode=755,size=100%")
    fill(draft)
    mount(draft, folder, flags=MOVE)
    draft.rmdir()


def lay_under(source: Path, folder: Path) -> None:
    """Adds to `folder` what it lacks of `source`. It is read-only from then on."""
    mount("overlay", folder, "overlay", options=f"lowerdir={folder}:{source}")
