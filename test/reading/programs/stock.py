"""A GTK 3 window with a long table, a note, a password and a status bar that repeats the selected row's name."""
import gi

gi.require_version('Gtk', '3.0')
from gi.repository import Gtk

store = Gtk.ListStore(str, str, bool)
for number in range(1, 1201):
    store.append([f'part {number}', '' if number % 3 == 0 else f'a|b, "{number}"', number % 2 == 0])
table = Gtk.TreeView(model=store)
table.append_column(Gtk.TreeViewColumn('Name', Gtk.CellRendererText(), text=0))
table.append_column(Gtk.TreeViewColumn('Note', Gtk.CellRendererText(), text=1))
table.append_column(Gtk.TreeViewColumn('Even', Gtk.CellRendererToggle(), active=2))
scroller = Gtk.ScrolledWindow(vexpand=True, child=table)

note = Gtk.TextView(height_request=70)
note.get_buffer().set_text('🙂 Count the bolts first.\nThen the washers.')
status = Gtk.Statusbar()
status.push(0, 'ledger.txt is open')


def show_selection(buffer, *_):
    bounds = buffer.get_selection_bounds()
    window.set_title(f'Stock: {buffer.get_text(*bounds, False)}' if bounds else 'Stock')


note.get_buffer().connect('mark-set', show_selection)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for part in [scroller, note, Gtk.Entry(visibility=False, text='hunter22'), status]:
    page.add(part)
window = Gtk.Window(title='Stock', default_width=500, default_height=460, child=page)
window.show_all()
Gtk.main()
