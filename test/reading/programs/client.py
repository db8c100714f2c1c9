"""An MCP client's window: the server is its child, and it repeats what the agent says."""
import subprocess
import sys

import gi

gi.require_version('Gtk', '3.0')
from gi.repository import GLib, Gtk

server = subprocess.Popen(sys.argv[1:])
GLib.child_watch_add(GLib.PRIORITY_DEFAULT, server.pid, lambda *_: Gtk.main_quit())
box = Gtk.Box(spacing=30, margin=30)
for label in ['Publish', 'Allow once']:
    box.add(Gtk.Button(label=label))
window = Gtk.Window(title='Client', child=box)
window.move(40, 40)
window.show_all()
Gtk.main()
