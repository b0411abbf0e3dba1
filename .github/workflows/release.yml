name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  check:
    uses: ./.github/workflows/ci.yml
  release:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache: false
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - run: go run ./tools/release/npm && mkdir packs && npm pack --pack-destination packs ./dist/npm/platforms/* && npm pack ./dist/npm/launcher
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: |
            *.tgz
            packs/*.tgz
  npm:
    needs: release
    if: vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-latest
    # Give this environment a required reviewer: what npm has cannot be taken back.
    environment: npm
    permissions:
      id-token: write # for provenance
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: npm
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - name: Publish what is not there yet, the launcher last
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
          TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          for tarball in ./packs/*.tgz ./*.tgz; do
            package=$(tar -xOf "$tarball" package/package.json | jq -r '.name + "@" + .version')
            [ -n "$(npm view "$package" version 2>/dev/null)" ] || npm publish "$tarball" --access public --provenance --tag "$TAG"
          done
