"""Packs a fixture without the names and times of the machine that made it."""

import tarfile


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def pack(folder, names, target):
    with tarfile.open(target, "x:gz") as archive:
        for name in names:
            archive.add(folder / name, name, filter=anonymous)
