"""Run Familiar from a checkout, installing what it needs first: python scripts/run.py [COMMAND] [OPTIONS]"""

import sys

from launcher.environment import run_module

if __name__ == "__main__":
    run_module("scripts.launcher.start", sys.argv[1:], ["app", "plots"] if sys.argv[1:2] == ["evaluate"] else ["app"])
