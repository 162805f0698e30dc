"""The same as python -m app.enroll, from any folder."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from app.commands.process import run

    run("enroll")
