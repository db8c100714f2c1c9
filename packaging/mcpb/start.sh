#!/bin/sh
# Claude Desktop can unpack a bundle without the files' permissions.
server="${0%/*}/deskhand"
[ -x "$server" ] || /bin/chmod u+x "$server"
exec "$server" "$@"
