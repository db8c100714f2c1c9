"""A GTK 3 window that prints what is clicked in it, and changes on a word from standard input."""
import sys

import gi

gi.require_versions({'Gtk': '3.0', 'Gdk': '3.0'})
from gi.repository import Gdk, GLib, Gtk

CUSTOMERS = ['Avery', 'Blake', 'Casey', 'Devon', 'Emery', 'Finley']


def report(text):
    print(text, flush=True)


def button(label, says, icon=None):
    widget = Gtk.Button.new_from_icon_name(icon, Gtk.IconSize.DND) if icon else Gtk.Button(label=label)
    widget.connect('clicked', lambda _: report(says))
    return widget


def row_of(*widgets):
    row = Gtk.Box(spacing=24)
    for widget in widgets:
        row.add(widget)
    return row


def draw(_, context):
    context.set_font_size(20)
    context.move_to(20, 60)
    context.show_text('North harbour and lighthouse')


def open_menu(anchor):
    menu = Gtk.Menu(attach_widget=anchor)
    for label in ['Duplicate', 'Archive', 'Delete', 'Send to accounts']:
        item = Gtk.MenuItem(label=label)
        item.connect('activate', lambda _, label=label: report(f'menu {label}'))
        menu.add(item)
    menu.show_all()
    menu.popup_at_pointer()


window = Gtk.Window(title=sys.argv[1], default_width=420)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=10, margin=16)
publish = button('Publish', 'publish')
more = Gtk.Button(label='More')
more.connect('clicked', open_menu)
tools = row_of(publish, more, button('', 'undo', 'edit-undo-symbolic'), button('', 'print', 'printer-symbolic'))
entry = Gtk.Entry()
entry.connect('activate', lambda _: report(f'entered {entry.get_text()}'))
rows = [row_of(Gtk.Label(label=name, width_chars=10), button('Delete', f'delete {name}')) for name in CUSTOMERS]
canvas = Gtk.DrawingArea(height_request=160)
canvas.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
canvas.connect('draw', draw)
canvas.connect('button-press-event', lambda _, event: report(f'canvas {round(event.x)}'))
for part in [tools, row_of(Gtk.Label(label='Note'), entry), *rows, canvas]:
    page.add(part)
window.add(page)
window.show_all()

COMMANDS = {
    'drop-first': lambda: rows.pop(0).destroy(),
    'reorder': lambda: tools.reorder_child(publish, 3),
    'withdraw': publish.destroy,
}


def obey(*_):
    COMMANDS[sys.stdin.readline().strip()]()
    clock = window.get_frame_clock()

    def painted(_):
        clock.disconnect(handler)
        window.get_display().sync()
        report('done')

    handler = clock.connect('after-paint', painted)
    window.queue_draw()
    return True


GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN, obey)
Gtk.main()
