name: toolfence
on:
  pull_request:
  # Servers change without a commit.
  schedule:
    - cron: "17 6 * * *"
permissions:
  contents: read
  pull-requests: write
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Name your copy of the toolfence repository, and pin a commit.
      - uses: your-org/toolfence@main
        id: toolfence
        env:
          NOTES_TOKEN: ${{ secrets.NOTES_TOKEN }}
        with:
          args: --env=NOTES_TOKEN@mcp.example.com
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.toolfence.outputs.sarif-file }}
        with:
          sarif_file: ${{ steps.toolfence.outputs.sarif-file }}
          category: toolfence
