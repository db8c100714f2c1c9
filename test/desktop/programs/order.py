"""A GTK 3 form that prints what it holds as a line of JSON, whenever something is done with it."""

import json

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

GLib.set_prgname("order")
window = Gtk.Window(title="Order")
grid = Gtk.Grid(row_spacing=4, column_spacing=8, margin=8)
rows = iter(range(100))


def add(label, widget):
    row = next(rows)
    if label:
        grid.attach(Gtk.Label(label=label, mnemonic_widget=widget), 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)
    return widget


def say(event):
    model, paths = extras.get_selection().get_selected_rows()
    held = {
        "event": event,
        "name": name.get_text(),
        "city": city.get_text(),
        "pin": pin.get_text(),
        "count": count.get_value(),
        "size": size.get_active_text(),
        "gift": gift.get_active(),
        "volume": volume.get_value(),
        "note": note.get_buffer().props.text,
        "extras": [model[path][0] for path in paths],
    }
    print(json.dumps(held), flush=True)


def ask(*_):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Sure?", text="Send the order?")
    dialog.add_buttons("No", 0, "Yes", 1)
    answer = dialog.run()
    dialog.destroy()
    say("sent" if answer == 1 else "kept")


def button(label, clicked):
    add(None, Gtk.Button(label=label)).connect("clicked", clicked)


def menu(label, *items):
    holder = Gtk.MenuItem(label=label, submenu=Gtk.Menu())
    for each in items:
        holder.get_submenu().append(each)
    return holder


def command(label, activated, sensitive=True):
    item = Gtk.MenuItem(label=label, sensitive=sensitive)
    item.connect("activate", activated)
    return item


def complete(entry):
    """Completes as one types, as a spreadsheet or an address bar does."""
    if entry.get_text() == "York" and entry.get_position() == 3:
        GLib.idle_add(lambda: entry.insert_text("town", 4) and entry.select_region(4, 8), priority=GLib.PRIORITY_HIGH)


bar = add(None, Gtk.MenuBar())
export = menu("Export", command("As text", lambda _: say("exported")), command("As table", lambda _: say("tabled")))
bar.append(menu("File", export, command("Send...", ask), command("Print", lambda _: say("printed"), False)))
name = add("Name", Gtk.Entry(text="Nobody"))
name.connect("activate", lambda _: say("entered"))
city = add("City", Gtk.Entry())
city.connect("changed", complete)
codes = Gtk.ListStore(str)
codes.append(["XYZ"])
completion = Gtk.EntryCompletion(model=codes)
completion.set_text_column(0)
add("Code", Gtk.Entry(max_length=3, completion=completion)).connect("activate", lambda _: say("code entered"))
pin = add("PIN", Gtk.Entry(visibility=False))
count = add("Count", Gtk.SpinButton.new_with_range(0, 500, 1))
size = add("Size", Gtk.ComboBoxText())
for each in ["Small", "Medium", "Large"]:
    size.append_text(each)
size.set_active(0)
gift = add(None, Gtk.CheckButton(label="Gift"))
volume = add("Volume", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1))
note = add("Note", Gtk.TextView(height_request=50))
store = Gtk.ListStore(str)
for each in ["Ribbon", "Card", "Box"]:
    store.append([each])
extras = add("Extras", Gtk.TreeView(model=store, headers_visible=False))
extras.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
extras.get_selection().set_mode(Gtk.SelectionMode.MULTIPLE)
status = add(None, Gtk.Label(label="Idle"))
more = Gtk.Expander(label="More", child=Gtk.Label(label="Fine print"))
grid.attach(more, 0, next(rows), 2, 1)
button("Show", lambda _: say("shown"))
button("Send", ask)
button("Later", lambda _: GLib.timeout_add(1500, status.set_text, "Arrived"))
window.add(grid)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
