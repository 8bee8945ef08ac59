name: Full tests

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && make prove

  test-full:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && make test-full ARGS=--durations=15
