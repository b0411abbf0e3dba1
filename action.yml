name: toolfence
description: Scan MCP servers, and report on the pull request.
inputs:
  targets:
    description: URLs, catalog files and client configurations, one a line. The default is the targets of the configuration.
  args:
    description: More arguments for toolfence, one a line, such as --env=TOKEN@mcp.example.com.
  config:
    description: The configuration file.
    default: toolfence.yaml
  lock:
    description: The lock file.
    default: toolfence.lock
  settings-from:
    description: On a pull request, read policy and signatures from its base branch (base) or from the checkout (checkout).
    default: base
  comment:
    description: Keep one comment on the pull request up to date (true or false). Needs pull-requests write.
    default: "true"
  name:
    description: Tells this scan's comment from those of other toolfence steps.
    default: default
  token:
    description: The token for reading the base branch and writing the comment.
    default: ${{ github.token }}
outputs:
  exit-code:
    description: 0 passed, 1 findings, 2 not fully scanned.
    value: ${{ steps.scan.outputs.exit-code }}
  sarif-file:
    description: The SARIF report. It is set only after a complete scan, since an upload closes every alert that it lacks.
    value: ${{ steps.scan.outputs.sarif-file }}
  report-folder:
    description: The folder with the Markdown, SARIF, JSON and HTML reports.
    value: ${{ steps.scan.outputs.report-folder }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: 1.26.x
        cache: false
    - name: Build toolfence
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -buildvcs=false -o "$RUNNER_TEMP/toolfence-bin/" ./cmd/toolfence ./action
    - name: Scan
      id: scan
      shell: bash
      env:
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_LOCK: ${{ inputs.lock }}
        INPUT_SETTINGS_FROM: ${{ inputs.settings-from }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: '"$RUNNER_TEMP/toolfence-bin/action" "$RUNNER_TEMP/toolfence-bin/toolfence"'
