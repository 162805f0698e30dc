"""A replay's progress bar, and the summary that ends every run."""

import time
from contextlib import ExitStack
from itertools import accumulate

from app.commands.console import counted, progress, say, table
from app.media.sources.opening import Feed, Source
from app.outputs.visits import VisitTable
from app.visits.results import Result


class Report:
    def __init__(self, sources: list[Source], feed: Feed, visits: VisitTable) -> None:
        self._feed = feed
        self._visits = visits
        self._began = time.monotonic()
        self._frames = 0
        files = [source for source in sources if not source.live]
        before = accumulate((source.duration or 0 for source in files), initial=0.0)
        self._offsets = {file.name: done - (file.options.start or 0) for file, done in zip(files, before, strict=False)}
        self._bar = ExitStack()
        if files:
            total = sum(source.duration or 0 for source in files) or None
            self._show = self._bar.enter_context(progress("Replaying", total))

    def write(self, result: Result) -> None:
        self._visits.write(result)
        if frame := result.frame:
            self._frames += 1
            if frame.source in self._offsets:
                self._show(self._offsets[frame.source] + frame.time)

    def close(self) -> None:
        self._bar.close()
        self._visits.close()
        if not self._frames:
            return
        rows, total = self._visits.rows, self._visits.total
        if rows:
            lines = [(row.source, row.name, _clock(row.start), _clock(row.end)) for row in rows]
            say(table(("source", "name", "start", "end"), lines))
        rate = self._frames / max(1e-3, time.monotonic() - self._began)
        dropped = f", {self._feed.dropped} dropped" if self._feed.dropped else ""
        shown = f" (the last {len(rows)} are shown)" if total > len(rows) else ""
        say(f"{counted(self._frames, 'frame')} at {rate:.0f} a second{dropped}; {counted(total, 'visit')}{shown}.")


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"
