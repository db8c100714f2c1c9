name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: win32-x64, runner: windows-latest, suffix: .exe }
          - { target: win32-arm64, runner: windows-11-arm, suffix: .exe }
          - { target: darwin-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node dist/deskhand.cjs --version)"
      - run: npm run build:release
      - run: scripts/smoke.sh release/deskhand-${{ matrix.target }}${{ matrix.suffix }}
      - uses: ./.github/actions/clear-desktop
      - if: runner.os != 'Linux'
        # That image's first-run screens change, and can take the foreground at any time.
        continue-on-error: ${{ matrix.runner == 'windows-11-arm' }}
        run: npm run test:sea -- test/backends/desktop.test.js
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: release/*${{ matrix.target }}*
          if-no-files-found: error
      - if: matrix.target == 'linux-x64'
        uses: actions/upload-artifact@v7
        with:
          name: any
          path: |
            release/deskhand-[0-9]*.tgz
            release/server.json
          if-no-files-found: error

  attach:
    needs: [ci, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - working-directory: release
        run: sha256sum -- * > ../SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## /{n++; next} n == 1' CHANGELOG.md > notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md release/* SHA256SUMS
