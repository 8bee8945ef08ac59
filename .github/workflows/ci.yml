name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# Jobs that compile run in Debian 12, whose compilers the figures in results/ were recorded with.
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  # The oldest Python that we promise, as Ubuntu 22.04 ships it. Its compilers give other figures, so
  # this runs the commands, and the tests of what reads files.
  oldest-python:
    runs-on: ubuntu-latest
    container: ubuntu:22.04
    timeout-minutes: 30
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && make setup
      - run: .venv/bin/python --version | grep -F 'Python 3.10.'
      - run: make check-tables bench BOARD=teensy32 ARGS="-n 1"
      - run: .venv/bin/curvebench kat --board teensy32
      - run: .venv/bin/curvebench ct --board teensy32 --only x25519.shared
      - run: .venv/bin/python -m pytest tests/host/manifests/test_readers.py tests/host/results/test_results.py tests/host/report/test_tables.py

  # The tables of the recorded runs, in the formats that are not committed.
  tables:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - run: make tables
      - uses: actions/upload-artifact@v4
        with:
          name: tables
          if-no-files-found: error
          path: |
            results/report.html
            results/sources.bib
            results/tables.csv
            results/tables.tex

  # Those that have a recorded run.
  boards:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        run: |
          names=$(printf '%s\n' results/*.json | jq -Rnc '[inputs | split("/")[1] | rtrimstr(".json")]')
          echo "names=$names" >>"$GITHUB_OUTPUT"

  bench:
    needs: boards
    strategy:
      fail-fast: false
      matrix:
        board: ${{ fromJSON(needs.boards.outputs.names) }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    env:
      BOARD: ${{ matrix.board }}
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ~/.cache/curvebench
          key: tools-${{ hashFiles('host/curvebench/toolchain/*.py') }}
      - run: git config --global --add safe.directory "$PWD" && make setup
      - name: Record this board
        run: .venv/bin/curvebench record --board "$BOARD" --out build/runs
      - uses: actions/upload-artifact@v4
        with:
          name: run-${{ matrix.board }}
          path: build/runs
      - uses: actions/checkout@v5
        if: github.event_name == 'pull_request'
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: build/base
          sparse-checkout: results
      - name: Compare with the base branch
        if: github.event_name == 'pull_request' && hashFiles(format('build/base/results/{0}.json', matrix.board)) != ''
        run: .venv/bin/curvebench compare "build/base/results/$BOARD.json" "build/runs/$BOARD.json" --strict --threshold 1

  report:
    needs: bench
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: run-*
          path: build/runs
          merge-multiple: true
      - name: Merge the shards
        run: |
          make .venv/ready
          runs=(build/runs/*.json results/peers/*.json --published results/published.csv)
          .venv/bin/curvebench tables "${runs[@]}" --table summary --table 'peers-*' >>"$GITHUB_STEP_SUMMARY"
          .venv/bin/curvebench tables "${runs[@]}" --format html --out build/report.html
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: build/report.html
