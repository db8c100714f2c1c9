name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Real browser and X11 desktop
    runs-on: ubuntu-24.04
    # Debian, because Ubuntu's Chromium is a snap.
    container:
      image: node:24-bookworm
      # Privileged, because the Wine tests make and enter a Debian root of their own.
      options: --init --shm-size=2g --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  desktop:
    name: Real desktop on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-latest, windows-11-arm, macos-latest]
    runs-on: ${{ matrix.runner }}
    # That image's first-run screens change, and can take the foreground at any time.
    continue-on-error: ${{ matrix.runner == 'windows-11-arm' }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      - uses: ./.github/actions/clear-desktop
      - run: npm test -- test/backends/desktop.test.js
      - name: Try the browser, the desktop and the models
        run: node dist/deskhand.cjs doctor

  oldest-node:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      - uses: actions/setup-node@v6
        with:
          node-version: "22.12"
      - run: scripts/smoke.sh node dist/deskhand.cjs

  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      # Bundled libraries are devDependencies, so those are audited too.
      - run: npm audit --audit-level=high
      - name: Validate server.json against the registry's schema
        run: |
          curl -fsSL "$(jq -r '."$schema"' server.json)" -o "$RUNNER_TEMP/schema.json"
          npx --yes -p ajv-cli@5 -p ajv-formats@3 ajv validate --strict=false -c ajv-formats \
            -s "$RUNNER_TEMP/schema.json" -d server.json

  required:
    name: All required jobs
    if: always()
    needs: [linux, desktop, oldest-node, audit]
    runs-on: ubuntu-24.04
    steps:
      - env:
          RESULTS: ${{ toJSON(needs) }}
        run: jq -e 'all(.result == "success")' <<< "$RESULTS"
