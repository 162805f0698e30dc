"""Run Familiar from a checkout, installing what it needs first: python scripts/run.py [COMMAND] [OPTIONS]"""

import sys

from launcher.environment import run_module

if __name__ == "__main__":
    run_module("app", *sys.argv[1:])
