# Opens one pull request when a remote server drifts, and keeps that one up to date. Merging it approves the change.
name: toolfence drift
on:
  schedule:
    - cron: "43 5 * * *"
  workflow_dispatch:
concurrency: toolfence-drift
permissions:
  contents: write
  pull-requests: write
env:
  BRANCH: toolfence/drift
  # The remote servers, by their names in toolfence.yaml or in a configuration that it names.
  SERVERS: notes billing
jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Name your copy of the toolfence repository, and pin a commit.
      - uses: actions/checkout@v5
        with:
          repository: your-org/toolfence
          path: .toolfence-source
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache: false
      - name: Build toolfence
        run: go build -C .toolfence-source -o "$RUNNER_TEMP/toolfence" ./cmd/toolfence
      # This step fails, and opens nothing, if a server cannot be read, has been poisoned, or its approval has expired.
      - name: List the servers
        env:
          NOTES_TOKEN: ${{ secrets.NOTES_TOKEN }}
        run: |
          read -ra servers <<< "$SERVERS"
          "$RUNNER_TEMP/toolfence" approve --env NOTES_TOKEN@mcp.example.com --also "$RUNNER_TEMP/changes.md" "${servers[@]}"
      # A pull request that the default token opens starts no workflow. Use an app's token if your checks must run on it.
      - name: Open, update or close the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          ours='map(select(.isCrossRepository | not))[0].number // empty'
          number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq "$ours")
          if git diff --quiet toolfence.lock; then
            if [ -n "$number" ]; then
              gh pr close "$number" --delete-branch --comment "The servers are as they were approved again."
            fi
            exit 0
          fi
          # Pushing the same lock again would dismiss the reviews.
          if [ -n "$number" ] && git fetch --depth=1 origin "$BRANCH" && git diff --quiet FETCH_HEAD -- toolfence.lock; then
            exit 0
          fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --message "Approve drifted MCP servers" toolfence.lock
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$RUNNER_TEMP/changes.md"
          else
            gh pr create --head "$BRANCH" --title "Review drifted MCP servers" --body-file "$RUNNER_TEMP/changes.md"
          fi
