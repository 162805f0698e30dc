"""The checks that take too long for the tests. Each prints its figures as JSON, and fails if one is out of bounds.

They need Linux. docs/store.md lists them.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from soaks import drift, hour, kills, people, strangers

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    checks = parser.add_subparsers(required=True)
    for module in kills, hour, people, drift, strangers:
        check = checks.add_parser(module.__name__.rpartition(".")[2], help=module.__doc__)
        check.set_defaults(run=module.run)
        module.add_arguments(check)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        figures, passed = given.run(given, Path(scratch))
    print(json.dumps(figures, indent=2))
    sys.exit(0 if passed else 1)
