name: Set up
description: Node 24, the dependencies and a build
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 24
    # No dependency needs its script here, and the `node` package has no Node 24 for Windows on Arm.
    - run: npm ci --ignore-scripts && npm run build
      shell: bash
