"""The parts of benchmark.py and check_speed.py. Whatever is measured runs in a process of its own."""
