version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        one-library-for-each-job:
          deny:
            - pkg: encoding/json
              desc: use github.com/go-json-experiment/json
            - pkg: github.com/segmentio/encoding
              desc: use github.com/go-json-experiment/json
            - pkg: github.com/xeipuuv/gojsonschema
              desc: use github.com/google/jsonschema-go
    lll:
      line-length: 140
      tab-width: 4
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    rules:
      # A test's server has nobody to report a failed write to.
      - path: _test\.go
        linters: [errcheck]
formatters:
  enable: [gofmt]
