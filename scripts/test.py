"""Run the tests, installing what they need first: python scripts/test.py [PYTEST ARGUMENTS]"""

import os
import sys

from launcher.environment import ROOT, run_module

if __name__ == "__main__":
    arguments = sys.argv[1:]
    # Given no path, pytest would search the working folder, which need not be the checkout.
    names_tests = any(os.path.lexists(argument.partition("::")[0]) for argument in arguments)
    run_module("pytest", arguments if names_tests else [*arguments, str(ROOT / "tests")], ["app", "tests"])
