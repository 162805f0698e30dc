"""The checks of soak.py. Each has `add_arguments`, and `run`, which gives its figures and its verdict."""
