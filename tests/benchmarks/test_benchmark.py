"""The benchmark runs and counts rightly, on a clip of the speed checks. How fast anything is, is not tested."""

import re

from tests.material import COLLINS, ROOT


def test_the_benchmark_gives_every_loop_the_same_frames(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "benchmarks")
    from speed.children import run

    run("-m", "speed.clips", clip := tmp_path / "clip.mp4", 320, 320, 1, 1)
    printed = run(ROOT / "scripts" / "benchmarks" / "benchmark.py", clip, COLLINS, "--seconds", 0.06).decode()
    runs, stages, _ = (
        {name: cells for name, *cells in (re.split(r"\s{2,}", line) for line in part.splitlines()[1:])}
        for part in re.split(r"(?:\r?\n){2}", printed)
    )
    assert [cells[0] for cells in runs.values()] == 4 * ["2"]
    assert runs["Familiar"][3:5] == runs["dlib, every frame"][3:5] == ["2", "2"]
    assert all(float(cells[0]) > 0 for cells in stages.values())
