"""A FUSE mount that keeps the case and Unicode form of names but ignores both, as macOS does: ignore-case.py BACKING MOUNT."""
import os
import sys
import unicodedata

from fusepy import FUSE, Operations

BACKING, MOUNT = sys.argv[1:]
STAT = ("st_ino", "st_mode", "st_nlink", "st_uid", "st_gid", "st_size")


def folded(name):
    return unicodedata.normalize("NFC", name).lower()


def real(path):
    found = BACKING
    for name in filter(None, path.split("/")):
        names = os.listdir(found)
        found = os.path.join(found, next((n for n in names if folded(n) == folded(name)), name))
    return found


def on_real(call):
    return lambda _self, path, *args: call(real(path), *args)


class IgnoreCase(Operations):
    use_ns = True
    chmod, mkdir, open = map(on_real, (os.chmod, os.mkdir, os.open))
    readlink, rmdir, unlink = map(on_real, (os.readlink, os.rmdir, os.unlink))

    def getattr(self, path, fh=None):
        stats = os.lstat(real(path))
        times = {f"st_{t}time": getattr(stats, f"st_{t}time_ns") for t in "amc"}
        return {**{key: getattr(stats, key) for key in STAT}, **times}

    def readdir(self, path, fh):
        return [".", "..", *os.listdir(real(path))]

    def create(self, path, mode, fi=None):
        return os.open(real(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def truncate(self, path, length, fh=None):
        os.truncate(real(path) if fh is None else fh, length)

    def release(self, path, fh):
        os.close(fh)

    def symlink(self, path, target):
        os.symlink(target, real(path))

    def link(self, path, source):
        os.link(real(source), real(path))

    def utimens(self, path, times=None):
        os.utime(real(path), ns=times, follow_symlinks=False)

    def rename(self, old, new):
        source, target = real(old), real(new)
        # Only a rename onto itself changes the spelling. One onto another file keeps that file's.
        if source == target:
            target = os.path.join(os.path.dirname(target), os.path.basename(new))
        os.rename(source, target)


FUSE(IgnoreCase(), MOUNT, foreground=True, nothreads=True, use_ino=True, entry_timeout=0, attr_timeout=0)
