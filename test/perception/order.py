"""A German GTK window. Its title is the state of its check box when its button was last pressed."""
import gi

gi.require_version('Gtk', '3.0')
from gi.repository import Gtk

window = Gtk.Window(title='Bestellung', border_width=16)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
express = Gtk.CheckButton(label='Eilzustellung wählen')
grid = Gtk.Grid(column_spacing=32, row_spacing=8)
for row, cells in enumerate([('Ware', 'Rabatt', 'Preis'), ('Stühle', '', '48,75 €'), ('Tisch', '15 %', '210,00 €')]):
    for column, text in enumerate(cells):
        grid.attach(Gtk.Label(label=text, xalign=0), column, row, 1, 1)
close = Gtk.Button(label='Schließen', halign=Gtk.Align.START)
close.connect('clicked', lambda _: window.set_title(f'Eilig: {express.get_active()}'))
for widget in (close, express, grid, Gtk.Label(label='إعدادات الحساب')):
    box.add(widget)
window.add(box)
window.show_all()
Gtk.main()
