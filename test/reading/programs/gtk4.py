"""A GTK 4 window with an entry that hides its text, two pages and a popover."""
import gi

gi.require_version('Gtk', '4.0')
from gi.repository import GLib, Gtk

pages = Gtk.Notebook()
for tab, label in [('Mail', 'Send'), ('Files', 'Erase')]:
    pages.append_page(Gtk.Button(label=label), Gtk.Label(label=tab))
accept = Gtk.Button(label='Accept the terms of this agreement')
accept.connect('clicked', lambda _: pages.set_visible(False))
more = Gtk.MenuButton(label='More', popover=Gtk.Popover(child=accept))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for part in [Gtk.Entry(text='plain'), Gtk.Entry(text='hunter22', visibility=False), pages, more]:
    box.append(part)
Gtk.Window(title='Fourth', child=box).present()
GLib.MainLoop().run()
