"""Recall against strangers named, and recall over time. Needs the extra `plots`."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from app.evaluation.scoring import Score
from app.evaluation.trials import Trial
from app.naming.settings import DEFAULTS

_LINEAR_UP_TO = 0.01  # of strangers named. Above it the axis is logarithmic, as the first per cent matters most.


def draw(scores: dict[Trial, Score], sweep: str | None, path: Path) -> None:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    trade, time = figure.subplots(1, 2, sharey=True)
    for number, (learner, marker) in enumerate(zip(DEFAULTS, "os^", strict=True)):
        own = {trial: score for trial, score in scores.items() if trial.settings.learner == learner}
        style = {"color": f"C{number}", "marker": marker}
        trade.plot([score.strangers for score in own.values()], [score.recall for score in own.values()], **style)
        usual = next(trial for trial in own if trial.usual)
        if sweep:
            trade.scatter(own[usual].strangers, own[usual].recall, 200, facecolors="none", edgecolors=f"C{number}")
        recalls = own[usual].recall_over_time
        time.plot([(part + 0.5) / len(recalls) for part in range(len(recalls))], recalls, label=learner, **style)
    trade.set_xscale("symlog", linthresh=_LINEAR_UP_TO)
    trade.set_xticks([0, 0.005, 0.01, 0.03, 0.1, 0.3, 1], ["0", "0.5%", "1%", "3%", "10%", "30%", "100%"])
    trade.set(xlim=(-0.001, 1.2), ylim=(-0.04, 1.04), xlabel="strangers' frames that were named", ylabel="recall")
    trade.set_title("Recall against strangers" + (f", by {sweep} (default ringed)" if sweep else ""))
    trade.yaxis.set_major_formatter(PercentFormatter(1))
    time.set(xlim=(0, 1), xlabel="share of the footage seen")
    time.set_title("Recall over time" + (f", at the default {sweep}" if sweep else ""))
    time.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(title="learner", loc="outside right center")
    for axes in trade, time:
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)
