"""The date by which things expire. Small computers boot with wrong clocks, so it follows a leap only slowly."""

import logging

from app.store.database import Database

log = logging.getLogger(__name__)

DAY = 24 * 3600
# After a leap it gains a day at once, and then a day in each ten minutes of running. Quicker deletes sooner after a
# holiday, and leaves less time to put a wrong clock right.
CATCHING_UP = DAY / 600
NOTED_EVERY = 60  # seconds


def expiry_date(database: Database, now: float) -> float:
    """Never later than `now`. Call within a transaction."""
    oldest = database.value(
        "SELECT min(date) FROM (SELECT min(end) AS date FROM visits UNION ALL SELECT min(date) FROM stranger_faces "
        "UNION ALL SELECT min(date) FROM node_faces UNION ALL SELECT min(undone) FROM corrections)"
    )
    # Up to the oldest thing stored there is nothing to lose.
    clock = max(float(database.setting("clock", 0)), min(now, oldest or 0))
    noted = float(database.setting("clock_noted", 0))
    if 0 <= now - noted < NOTED_EVERY:
        return min(now, clock + now - noted)
    clock = max(clock, min(now, clock + min(DAY, CATCHING_UP * max(0, now - noted))))
    if oldest and now - clock > 30 * DAY and now - noted > DAY:
        log.warning(
            "The clock is %d days past the store's last use, so old visits and faces expire only a day at a time. "
            "If the date is wrong, put it right.",
            (now - clock) / DAY + 1,
        )
    database.set("clock", clock)
    database.set("clock_noted", now)
    return min(now, clock)
