name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, script: .ci/run }
          - { os: macos-latest, script: scripts/test }
          - { os: windows-latest, script: scripts/test }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'macOS'
        run: brew install graphviz parallel
      - if: runner.os == 'Windows'
        run: choco install graphviz
      - run: ${{ matrix.script }}
