"""Takes cases up through their sizes, until a refusal, a finding, or a bound of the form."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import checks
from .cases import Case
from .checks import Finding, Rung
from .indices import Setup
from .node import Node, SetupRefused
from .request import Request

# A text that grows goes on past a refusal, up to this length: the work before a limit is met must be bounded too.
MOST_REFUSED_BYTES = 200_000


@dataclass(frozen=True)
class Form:
    most_bytes: int
    # For the sizes of an index.
    most_index_size: int
    # A case goes no further once a request takes so many CPU seconds, and the client hangs up after so many.
    enough_cpu: float
    patience: float
    compares_times: bool


@dataclass
class Climb:
    case: Case
    rungs: list[Rung] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Why it went no further.
    end: str = ""

    def __str__(self) -> str:
        rungs = ", ".join(
            f"{rung.size}: {rung.trial.status} in {rung.trial.cpu * 1000:.0f} ms" for rung in self.rungs[-2:]
        )
        findings = "".join(f"\n  {check}: {figures}" for check, figures in self.findings)
        return f"{self.case.name} ({rungs}; {self.end}){findings}"


def request_within(most_bytes: int, climb: Climb, size: int) -> Request | None:
    """The rungs so far tell how long it would be, which saves building one that is too long."""
    if len(climb.rungs) > 1:
        first, last = climb.rungs[0], climb.rungs[-1]
        if (last.trial.sent - first.trial.sent) * size / last.size > most_bytes:
            return None
    request = climb.case.request(size)
    return request if len(request) <= most_bytes else None


def step(node: Node, climb: Climb, size: int, setup: Setup, form: Form) -> None:
    below = climb.rungs[-1] if climb.rungs else None
    if (request := request_within(form.most_bytes, climb, size)) is None:
        climb.end = "large enough"
        return
    rung = Rung(size, trial := node.run(setup, request, form.patience))
    climb.rungs.append(rung)
    climb.findings += checks.faults(trial, request.only_reads)
    if not climb.case.multiplies:
        climb.findings += checks.needless_refusal(below, rung)
        climb.findings += checks.excess_time(below, rung) if form.compares_times else ()
    # What takes long enough to tell is sent again, and hung up on early.
    if request.only_reads and not climb.findings and not trial.hung_up and trial.cpu > 1.5 * checks.MOST_AFTER_HANG_UP:
        climb.findings += checks.faults(node.run(setup, request, trial.cpu / 10), only_reads=True)
    if climb.findings:
        climb.end = "found"
    elif trial.hung_up:
        climb.end = "hung up"
    elif not trial.succeeded and not size <= trial.sent - len(climb.case.seed.request) < MOST_REFUSED_BYTES:
        climb.end = "refused"
    elif trial.cpu > form.enough_cpu:
        climb.end = "long enough"


def climb_together(node: Node, cases: list[Case], form: Form) -> list[Climb]:
    """They have the same sizes, and the same setup at each, which is thus built once for all that only read."""
    climbs = [Climb(case) for case in cases]
    for size in cases[0].enlargement.sizes:
        climbing = [climb for climb in climbs if not climb.end]
        if not climbing or (cases[0].enlarges_index and size > form.most_index_size):
            break
        setup = cases[0].setup(size)
        try:
            for climb in climbing:
                step(node, climb, size, setup, form)
        except SetupRefused as refusal:
            for climb in climbing:
                climb.end = climb.end or f"no setup: {refusal}"
    for climb in climbs:
        climb.end = climb.end or "at the top"
    return climbs


def climb_all(cases: list[Case], form: Form) -> Iterator[Climb]:
    groups: dict[Setup, dict[str, list[Case]]] = collections.defaultdict(lambda: collections.defaultdict(list))
    for case in cases:
        together = case.enlargement.kind if case.enlarges_index and case.seed.request.only_reads else case.name
        groups[case.seed.setup][together].append(case)
    node = Node()
    try:
        for of_setup in groups.values():
            for group in sorted(of_setup.values(), key=lambda group: group[0].enlarges_index):
                yield from climb_together(node, group, form)
    finally:
        node.close()
