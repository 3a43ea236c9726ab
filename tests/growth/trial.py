"""Sends one request to a node, and measures what it does to it."""

import select
import time
from dataclasses import dataclass, field

from .exchange import Exchange
from .process import Process, cpu_seconds_of
from .request import Request

# It needs no index, so no request under trial can spoil its answer.
PROBE = Request("GET", "/no-such-index*/_search")
TICK = 0.01
# A request that leaves the node idle for so many ticks waits for something, such as its own `timeout`.
IDLE_TICKS = 30
# Where a trial gives up on a node that goes on after the hang-up, or that grows and grows.
MOST_CPU_AFTER = 0.5
MOST_BYTES = 1 << 30


@dataclass
class Trial:
    sent: int
    # None if there was no answer.
    status: int | None = None
    text: str = ""
    received: int = 0
    # CPU seconds of the process: until all was over, and the part of that after the client hung up.
    cpu: float = 0
    cpu_after_hang_up: float = 0
    hung_up: bool = False
    # The most CPU seconds that the event loop spent while another search waited, and the statuses of those.
    longest_wait: float = 0
    probe_statuses: set[int | None] = field(default_factory=set)
    # The most anonymous memory above that at the start.
    grown: int = 0
    # False if it was given up on, and is to be killed.
    settled: bool = False
    died: bool = False
    # What the node logged of them, those of the setup included.
    stalls: str = ""
    budget_held: int = 0

    @property
    def succeeded(self) -> bool:
        return self.status is not None and self.status < 300


class Watch:
    """Keeps a trial's figures up to date, with one probe at a time in flight."""

    def __init__(self, port: int, process: Process, trial: Trial) -> None:
        self.port, self.process, self.trial = port, process, trial
        self.loop = process.thread_named("troupe-loop")
        self.cpu_at_start, self.bytes_at_start = process.cpu_seconds(), process.anonymous_bytes()
        self.probe: Exchange | None = None
        self.probed_at = 0.0

    def look(self) -> None:
        self.trial.cpu = self.process.cpu_seconds() - self.cpu_at_start
        self.trial.grown = max(self.trial.grown, self.process.anonymous_bytes() - self.bytes_at_start)
        if self.probe:
            # Read first: the wait then errs on the short side, however late this thread runs.
            waited = cpu_seconds_of(self.loop) - self.probed_at
            self.probe.advance()
            if self.probe.status is None and not self.probe.ended:
                self.trial.longest_wait = max(self.trial.longest_wait, waited)
            else:
                self.trial.probe_statuses.add(self.probe.status)
                self.close()

    def send_probe(self) -> None:
        if not self.probe:
            self.probe = Exchange(self.port, PROBE)
            self.probed_at = cpu_seconds_of(self.loop)

    def close(self) -> None:
        if self.probe:
            self.probe.close()
        self.probe = None


def await_answer(exchange: Exchange, watch: Watch, patience: float) -> None:
    idle, next_tick = 0, time.monotonic() + TICK
    while not exchange.ended and watch.trial.cpu < patience and idle < IDLE_TICKS and watch.trial.grown < MOST_BYTES:
        select.select([exchange], [exchange] if exchange.unsent else [], [], TICK)
        exchange.advance()
        if not exchange.ended and time.monotonic() >= next_tick:
            watch.look()
            idle = idle + 1 if watch.process.is_idle() else 0
            if not idle:
                watch.send_probe()
            next_tick = time.monotonic() + TICK


def await_rest(watch: Watch, most_cpu: float) -> None:
    watch.look()
    while watch.trial.cpu < most_cpu and watch.trial.grown < MOST_BYTES and not watch.trial.settled:
        watch.trial.settled = watch.process.is_idle()
        time.sleep(0 if watch.trial.settled else TICK / 10 if watch.trial.cpu < TICK else TICK)
        watch.look()


def try_request(port: int, process: Process, request: Request, patience: float) -> Trial:
    """Hangs up after `patience` seconds of the node's CPU."""
    trial = Trial(sent=len(request))
    watch, exchange = Watch(port, process, trial), Exchange(port, request)
    try:
        await_answer(exchange, watch, patience)
        exchange.close()
        trial.hung_up = not exchange.ended
        trial.status, trial.text, trial.received = exchange.status, exchange.text, exchange.received
        watch.look()
        cpu_at_close = trial.cpu
        await_rest(watch, max(cpu_at_close, patience) + MOST_CPU_AFTER)
        trial.cpu_after_hang_up = trial.cpu - cpu_at_close if trial.hung_up else 0
    except OSError:
        trial.died = True
    finally:
        exchange.close()
        watch.close()
    return trial
