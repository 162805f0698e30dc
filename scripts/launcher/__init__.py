"""What run.py and test.py share."""
