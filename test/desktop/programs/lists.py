"""GTK 3 lists of several kinds, which print their selections. Some buttons change rows without telling the list."""

import json

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

FILES = [["invoice-17.txt", "13 bytes"], ["invoice-18.txt", "8 bytes"], ["notes.txt", "51 bytes"]]
PARTS = [[f"part {number}"] for number in range(1, 41)]
page = Gtk.Box(spacing=8, margin=8)
selections = {}


def add(label, widget, selected):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    box.add(Gtk.Label(label=label, mnemonic_widget=widget))
    box.add(Gtk.ScrolledWindow(child=widget, vexpand=True, width_request=200))
    page.add(box)
    selections[label] = selected


def table(label, rows, mode):
    store = Gtk.ListStore(int)
    for at in range(len(rows)):
        store.append([at])
    view = Gtk.TreeView(model=store)

    def draw(_, renderer, model, row, column):
        renderer.props.text = rows[model[row][0]][column]

    for column, title in enumerate(["Item", "Detail"][: len(rows[0])]):
        view.insert_column_with_data_func(-1, title, Gtk.CellRendererText(), draw, column)
    selection = view.get_selection()
    selection.set_mode(mode)
    add(label, view, lambda: [rows[path[0]][0] for path in selection.get_selected_rows()[1]])


def rotate(_):
    FILES.append(FILES.pop(0))
    window.queue_draw()


def reverse_end(_):
    PARTS[15:] = reversed(PARTS[15:])
    window.queue_draw()


def grow(_):
    FILES[1][1] = "9 bytes"
    window.queue_draw()


table("Files", FILES, Gtk.SelectionMode.MULTIPLE)
table("Parts", PARTS, Gtk.SelectionMode.MULTIPLE)
table("Size", [["Small"], ["Medium"], ["Large"]], Gtk.SelectionMode.SINGLE)
fruit = Gtk.ListBox(selection_mode=Gtk.SelectionMode.MULTIPLE, activate_on_single_click=False)
for each in ["Apple", "Pear", "Plum"]:
    fruit.add(Gtk.Label(label=each))
add("Fruit", fruit, lambda: [row.get_child().get_text() for row in fruit.get_selected_rows()])

tasks = Gtk.TextView(width_request=180)
text = tasks.get_buffer()
for _ in range(6):
    tasks.add_child_at_anchor(Gtk.CheckButton(), text.create_child_anchor(text.get_end_iter()))
    text.insert(text.get_end_iter(), "\n")
text.insert(text.get_end_iter(), "bread milk eggs")
page.add(tasks)

def draw_total(_, context):
    context.set_font_size(20)
    context.move_to(10, 40)
    context.show_text(f"Total {sum(int(size.split()[0]) for _, size in FILES)}")


total = Gtk.DrawingArea(width_request=120)
total.get_accessible().set_name("Sum")
total.connect("draw", draw_total)
page.add(total)

buttons = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
show = lambda _: print(json.dumps({label: selected() for label, selected in selections.items()}), flush=True)
for label, clicked in [("Show", show), ("Rotate", rotate), ("Reverse", reverse_end), ("Grow", grow)]:
    button = Gtk.Button(label=label)
    button.connect("clicked", clicked)
    buttons.add(button)
page.add(buttons)
window = Gtk.Window(title="Lists", default_height=300, child=page)
window.show_all()
Gtk.main()
