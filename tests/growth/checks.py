"""What must hold of a request at any size. Each check yields its name, and the figures that break it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .node import BUDGET
from .trial import Trial

# For what the budget leaves out: the allocator's own waste, stacks, and what is written to an index.
MARGIN = BUDGET
# In CPU seconds.
LONGEST_WAIT = 0.3
MOST_AFTER_HANG_UP = 0.2
MEASURABLE = 0.002
# What moving a byte costs where its page is new, as it is only in the larger of two requests.
FOR_A_BYTE = 3e-9
# Work may grow so many times faster than the job: there are logarithms, and caches that overflow.
SLACK = 3.5
# A request may take so many bytes for each that it sends or gets.
BYTES_FOR_A_BYTE = 100

Finding = tuple[str, str]


@dataclass
class Rung:
    size: int
    trial: Trial


def megabytes(count: float) -> str:
    return f"{count / (1 << 20):.1f} MB"


def faults(trial: Trial, only_reads: bool) -> Iterator[Finding]:
    if trial.died or (trial.status is None and not trial.hung_up):
        yield "death", trial.text
        return
    if (trial.status or 0) >= 500 or re.search(r'"status":5\d\d', trial.text):
        yield "5xx", trial.text[:300]
    if trial.grown > BUDGET + MARGIN:
        yield "memory", f"grew by {megabytes(trial.grown)}"
    if trial.budget_held:
        yield "leak", f"{trial.budget_held} bytes of the budget are still held"
    if trial.stalls:
        yield "stall", trial.stalls
    if trial.longest_wait > LONGEST_WAIT:
        yield "wait", f"another search waited for {trial.longest_wait:.2f} s of CPU"
    if trial.probe_statuses - {200}:
        yield "others", f"another search got {trial.probe_statuses - {200}}"
    if only_reads and trial.cpu_after_hang_up > MOST_AFTER_HANG_UP:
        yield "hang-up", f"{trial.cpu_after_hang_up:.2f} s of CPU after it"


def needless_refusal(below: Rung | None, rung: Rung) -> Iterator[Finding]:
    """Its response would have been that of the rung below, grown in step with the size."""
    if rung.trial.status == 429 and "circuit_breaking_exception" in rung.trial.text:
        job = max(rung.trial.sent, rung.size, below.trial.received * rung.size / below.size if below else 0)
        if job * BYTES_FOR_A_BYTE < BUDGET:
            yield "429", f"for a job of {megabytes(job)}"


def excess_time(below: Rung | None, rung: Rung) -> Iterator[Finding]:
    if below:
        job = max(rung.size / below.size, rung.trial.received / max(below.trial.received, 1))
        least = MEASURABLE + FOR_A_BYTE * (below.trial.sent + below.trial.received)
        if rung.trial.cpu > SLACK * job * max(below.trial.cpu, least):
            yield "time", f"{below.trial.cpu:.3f} s, then {rung.trial.cpu:.3f} s for {job:.0f} times the job"
