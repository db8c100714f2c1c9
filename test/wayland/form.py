"""A field and a small button, in one toolkit: form.py gtk3|gtk4|qt|list3 FILE. The button writes the field's text to FILE.
list3 is gtk3 with a list. SIGUSR1 makes it hang.
"""
import signal
import sys
import time
from pathlib import Path

toolkit, path = sys.argv[1:]
title = Path(path).name
save = lambda text: Path(path).write_text(text, encoding="utf-8")
signal.signal(signal.SIGUSR1, lambda *_: (save("hung"), time.sleep(600)))

if toolkit == "qt":
    from PyQt6.QtCore import QTimer
    from PyQt6.QtWidgets import QApplication, QLineEdit, QPushButton, QVBoxLayout, QWidget

    application = QApplication([])
    window = QWidget(windowTitle=title)
    field, button = QLineEdit(accessibleName="Name"), QPushButton("Save")
    button.setFixedHeight(20)
    button.clicked.connect(lambda: save(field.text()))
    box = QVBoxLayout(window)
    box.addWidget(field)
    box.addWidget(button)
    window.resize(420, 160)
    window.show()
    # Python handles a signal only when some of its code runs.
    timer = QTimer(timeout=lambda: None)
    timer.start(50)
    application.exec()
else:
    import gi

    gi.require_version("Gtk", toolkit[-1] + ".0")
    from gi.repository import GLib, Gtk

    window = Gtk.Window(title=title, default_width=400, default_height=200)
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=30)
    field, button = Gtk.Entry(), Gtk.Button(label="Save")
    button.connect("clicked", lambda _: save(field.get_text()))
    if toolkit != "gtk4":
        field.get_accessible().set_name("Name")
        box.add(field)
        box.add(button)
        if toolkit == "list3":
            rows = Gtk.ListStore(str)
            rows.append(["First row"])
            view = Gtk.TreeView(model=rows)
            view.append_column(Gtk.TreeViewColumn("Rows", Gtk.CellRendererText(), text=0))
            box.add(view)
        window.add(box)
        window.show_all()
    else:
        field.update_property([Gtk.AccessibleProperty.LABEL], ["Name"])
        box.append(field)
        box.append(button)
        window.set_child(box)
        window.present()
    GLib.MainLoop().run()
