"""The probabilities at which the app acts, as log-odds that two faces are one person. They serve every network."""

import math


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


UNLIKE = _log_odds(0.02)  # Below it a face is plainly somebody else's.
MAYBE = _log_odds(0.2)  # enough to suggest a name unasked. Lower asks about more strangers.
LIKELY = _log_odds(0.5)  # enough to name a photo in an album, where everybody else in it competes for the face
# Enough to name a face that is judged alone, or in video, where one camera makes everybody more alike than photos do.
NAMED = _log_odds(0.8)
SURE = _log_odds(0.99)  # for what is stored, and is not worked out again when more is known
