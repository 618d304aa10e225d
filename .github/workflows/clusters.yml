name: clusters

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  cluster:
    strategy:
      fail-fast: false
      matrix:
        target: [test-dask, test-flink]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        if: matrix.target == 'test-flink'
        with:
          distribution: temurin
          java-version: "17"
      - name: Let the tests make network namespaces
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Load what joins them
        run: sudo modprobe --all bridge veth
      - run: make ${{ matrix.target }}
