name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          # Not the llama.cpp wheel: it is compiled for one CPU, and runners differ.
          path: |
            ~/.cache/huggingface
            ~/.cache/tellapart/models
          key: models-${{ hashFiles('graphs/schema/settings.py', 'tools/models/llama/convert.py') }}
      - run: .ci/run
