import pytest

from tests.evaluation import gate

# Processors round differently, which can change the name of a visit or two.
RECALL_TOLERANCE, ERROR_TOLERANCE = 0.02, 0.003


@pytest.mark.parametrize("name", gate.SIZES)
@pytest.mark.usefixtures("default_models")
def test_naming_does_no_worse_than_the_committed_table(name):
    table = gate.committed(name)
    for way, (recall, wrong, strangers) in gate.measure(name).items():
        assert recall >= table[way][0] - RECALL_TOLERANCE, way
        assert wrong <= table[way][1] + ERROR_TOLERANCE, way
        assert strangers <= table[way][2] + ERROR_TOLERANCE, way
