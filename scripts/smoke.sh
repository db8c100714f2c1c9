#!/usr/bin/env bash
# smoke.sh COMMAND…: the server answers `initialize`, and its native libraries load and read a picture.
set -euo pipefail

request='{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test"}}}'
"$@" <<< "$request" | jq -e '.result.serverInfo.name == "deskhand"'

# doctor fails where there is no display, which is not the question here.
findings=$("$@" doctor --json --tools desktop || true)
echo "$findings"
jq -e 'any(.check == "models" and .verdict == "ok")' <<< "$findings"
