version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    rules:
      # A test's server has nobody to report a failed write to.
      - path: _test\.go
        linters: [errcheck]
formatters:
  enable: [gofmt]
