name: fleet
on:
  schedule:
    - cron: "17 6 * * *"
permissions:
  contents: read
# The runners need a toolfence binary on their PATH.
jobs:
  scan:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
      # The merged report gives the verdict, and notices a shard that wrote none.
      - run: toolfence --targets servers.txt --shard "$SHARD/3" --json -o "shard-$SHARD.json" || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
  report:
    needs: scan
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: shards-${{ github.run_id }}
          merge-multiple: true
      - run: toolfence report "shards-$GITHUB_RUN_ID"/*.json --markdown >> "$GITHUB_STEP_SUMMARY"
