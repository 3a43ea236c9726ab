"""What Linux tells of a process. CPU time, unlike the clock's, does not depend on what else the machine does."""

import time
from pathlib import Path


class Process:
    """Raises OSError once the process has gone."""

    def __init__(self, pid: int) -> None:
        self.folder = Path(f"/proc/{pid}")
        # As clock_getcpuclockid(3) gives it.
        self.clock = ~pid << 3 | 2
        self.threads = list((self.folder / "task").iterdir())

    def cpu_seconds(self) -> float:
        return time.clock_gettime(self.clock)

    def anonymous_bytes(self) -> int:
        _, resident, of_files, *_ = map(int, (self.folder / "statm").read_bytes().split())
        return (resident - of_files) * 4096

    def is_idle(self) -> bool:
        """Whether no thread runs, wants to, or waits for the disk."""
        before = self.cpu_seconds()
        asleep = all((thread / "stat").read_bytes().rpartition(b")")[2][1:2] == b"S" for thread in self.threads)
        return asleep and self.cpu_seconds() == before

    def thread_named(self, name: str) -> Path:
        return next(thread for thread in self.threads if (thread / "comm").read_text().strip() == name)


def cpu_seconds_of(thread: Path) -> float:
    return int((thread / "schedstat").read_bytes().split()[0]) / 1e9
