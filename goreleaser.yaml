version: 2
project_name: toolfence

before:
  hooks:
    - go generate ./signatures
    - mkdir -p .release/completions
    - sh -c 'for shell in bash zsh fish; do go run -trimpath ./cmd/toolfence completion "$shell" > ".release/completions/toolfence.$shell" || exit; done'
    - go run ./tools/release/notices .release/NOTICES.txt

builds:
  - main: ./cmd/toolfence
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.stampedVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - SECURITY.md
      - docs/*
      - examples/**/*
      - examples/*.*
      - {src: .release/NOTICES.txt, dst: NOTICES.txt}
      - {src: .release/completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

release:
  draft: true
  prerelease: auto
