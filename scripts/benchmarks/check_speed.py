"""Hold the app to its speed targets, on clips made from the demo portraits. Exits with 1 if one is missed.

Run it on an idle machine. The targets are for two cores. Start-up is left out of all but `startup`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from speed.checks import CHECKS, Bench


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"{', '.join(CHECKS)} (default: all)")
    parser.add_argument("--clips", type=Path, metavar="DIR", help="keep the clips here, and use them again")
    given = parser.parse_args()
    if unknown := [name for name in given.checks if name not in CHECKS]:
        parser.error(f"there is no check {unknown[0]}; choose from {', '.join(CHECKS)}")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        clips = given.clips or Path(scratch)
        clips.mkdir(parents=True, exist_ok=True)
        bench = Bench(Path(scratch), clips)
        for name in given.checks or CHECKS:
            for found in CHECKS[name](bench):
                target = "" if found.most is None else f"{'MISSES' if found.missed else 'within'} {found.most:g}"
                print(f"{name:9}{found.what:42}{found.value:8.3f}  {target:12} {found.detail}", flush=True)
                missed |= found.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
