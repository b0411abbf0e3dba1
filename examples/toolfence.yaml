# yaml-language-server: $schema=../schemas/config.schema.json
targets:
  - url: https://mcp.example.com/mcp
    bearer: ${NOTES_TOKEN}          # needs --env NOTES_TOKEN@mcp.example.com
  - command: [node, server.js]      # needs --run-stdio
    env: {LOG_LEVEL: quiet}
  - catalogs/billing.json

fail-on: high
min-score: 60
drift: risky

severity:
  rate-limit: info
  sensitive-scope/dangerous: high

waivers:
  - id: "3f1c9a70b2d4e865"
    reason: The tool's job is to quote attacks.
    expires: "2027-06-30"
  - check: auth-posture
    target: https://mcp.example.com/mcp
    reason: The catalog is public on purpose.
