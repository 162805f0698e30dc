# The README's two commands, as a new user runs them. The full checks need data that is not here: see .ci/run.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      # It also downloads the models, which the tests never do.
      - name: The demo names Eileen Collins
        run: |
          python scripts/run.py --demo --headless --jsonl demo.jsonl
          grep --quiet '"Eileen Collins"' demo.jsonl
      - name: The tests pass
        run: python scripts/test.py
