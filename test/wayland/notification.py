"""A layer surface at the top of the screen, in the middle, as a notification daemon shows it."""
import gi

gi.require_version("Gtk", "3.0")
gi.require_version("GtkLayerShell", "0.1")
from gi.repository import Gtk, GtkLayerShell

window = Gtk.Window(width_request=300, height_request=120)
GtkLayerShell.init_for_window(window)
GtkLayerShell.set_layer(window, GtkLayerShell.Layer.OVERLAY)
GtkLayerShell.set_anchor(window, GtkLayerShell.Edge.TOP, True)
window.show_all()
Gtk.main()
