name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian has Chromium as a package, and the sandbox's tests need user namespaces.
    container:
      image: node:22-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # for the released commit, which apidiff compares with
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      # .ci/with-s3 installs its S3 server with micromamba, and skips those tests without it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: git config --global --add safe.directory "$PWD" && .ci/run
