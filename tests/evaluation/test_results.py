from tests.evaluation import pointing04

# Processors round differently, which can change the name of a visit or two.
RECALL_TOLERANCE, ERROR_TOLERANCE = 0.02, 0.003


def test_the_learners_do_no_worse_than_the_committed_table():
    table = pointing04.committed()
    for learner, result in pointing04.measure().items():
        assert result.recall >= table[learner]["recall"] - RECALL_TOLERANCE, learner
        assert result.wrong <= table[learner]["wrong"] + ERROR_TOLERANCE, learner
        assert result.strangers <= table[learner]["strangers"] + ERROR_TOLERANCE, learner
