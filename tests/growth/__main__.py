"""The long form: every case, with its times compared. In tests/, run `python3 -m growth --help`."""

import argparse
import collections
import json
import pickle
import re
import sys
from pathlib import Path

from .cases import all_cases
from .ladder import Climb, Form, climb_all
from .seeds import Seed, all_seeds

LONG = Form(most_bytes=16 << 20, most_index_size=10**6, enough_cpu=0.06, patience=2.5, compares_times=True)


def kept_seeds(file: Path) -> list[Seed]:
    if not file.exists():
        file.write_bytes(pickle.dumps(all_seeds()))
    return pickle.loads(file.read_bytes())


def record_of(climb: Climb) -> dict:
    rungs = [
        {
            "size": rung.size,
            "status": rung.trial.status,
            "cpu": round(rung.trial.cpu, 4),
            "sent": rung.trial.sent,
            "received": rung.trial.received,
            "grown": rung.trial.grown,
        }
        for rung in climb.rungs
    ]
    refusal = climb.rungs[-1].trial.text[:300] if climb.end == "refused" else None
    return {
        "case": climb.case.name,
        "seed": str(climb.case.seed.request)[:1000],
        "rungs": rungs,
        "end": climb.end,
        "refusal": refusal,
        "findings": dict(climb.findings),
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m growth", description="Enlarges the tests' requests, and lists the faults."
    )
    parser.add_argument(
        "folder", type=Path, help="keeps the seeds and the results; a run goes on where the last one ended"
    )
    parser.add_argument("--match", default="", metavar="REGEX", help="only the cases with this in their names")
    parser.add_argument("--again", choices=("found", "all"), help="also repeats the cases that had a finding, or all")
    parser.add_argument("--list", action="store_true", help="prints each case with a small request, and runs none")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cases = [
        case for case in all_cases(kept_seeds(options.folder / "seeds.pickle")) if re.search(options.match, case.name)
    ]
    if options.list:
        print(*(f"{case.name}\n  {str(case.request(2))[:1000]}" for case in cases), sep="\n")
        return 0
    with (options.folder / "results.ndjson").open("a+", buffering=1) as results:
        results.seek(0)
        found = {record["case"]: record["findings"] for record in map(json.loads, results)}
        due = [
            case
            for case in cases
            if case.name not in found or options.again == "all" or (options.again and found[case.name])
        ]
        for climb in climb_all(due, LONG):
            print(json.dumps(record_of(climb)), file=results)
            found[climb.case.name] = dict(climb.findings)
            if climb.findings:
                print(climb, flush=True)
    counts = collections.Counter(check for case in cases for check in found[case.name])
    print(f"{len(cases)} cases; findings: {dict(counts) or 'none'}")
    return bool(counts)


sys.exit(main())
