"""Print the scorecard: `make scorecard`."""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.harness import alarms
from tests.scorecard.cases import CASES
from tests.scorecard.racks import RACKS


def score(case):
    with tempfile.TemporaryDirectory() as folder:
        judgement = case.run(Path(folder))
    found, expected = (case.found(judgement), case.expected) if case in RACKS else (alarms(judgement), case.expect)
    anywhere = {line.partition(" on ")[0] for line in found}
    tally = Counter(
        faults=len(expected),
        caught=sum(line.partition(" on ")[0] in anywhere for line in expected),
        placed=sum(line in found for line in expected),
        look_alikes=not expected,
        false_alarms=sum(line not in expected for line in found),
    )
    return tally, [f"{case.name}: {mistake}" for mistake in case.mistakes(judgement)]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        tallies, mistakes = zip(*pool.map(score, [*CASES, *RACKS]), strict=True)
    total = sum(tallies, Counter())
    print(
        *(line for lines in mistakes for line in lines),
        f"Scorecard of {len(CASES)} simulated servers and {len(RACKS)} racks",
        sep="\n",
    )
    print(f"  faults caught           {total['caught']} of {total['faults']}")
    print(f"  put on the right part   {total['placed']} of {total['faults']}")
    print(f"  false alarms            {total['false_alarms']}, with {total['look_alikes']} look-alikes among the cases")
    sys.exit(any(mistakes))
