"""Answers the portal's dialog as a person would, or presses the desktop's Stop button: person.py allow|deny|stop"""
import os
import sys
import time

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib

CHOICE = sys.argv[1]
BUTTONS = ("Share",) if CHOICE == "allow" else ("Cancel",)


def walk(node):
    yield node
    for index in range(node.get_child_count()):
        child = node.get_child_at_index(index)
        if child:
            yield from walk(child)


def nodes_of(program):
    desktop = Atspi.get_desktop(0)
    programs = [desktop.get_child_at_index(index) for index in range(desktop.get_child_count())]
    return [node for each in programs if each and program in each.get_name().lower() for node in walk(each)]


def stop_gnome():
    """The button has no accessible action, so Mutter's own interface stands in for the person's mouse."""
    button = next(node for node in nodes_of("gnome-shell") if node.get_name() == "Stop Screen Sharing")
    box = button.get_extents(Atspi.CoordType.WINDOW)
    name = "org.gnome.Mutter.RemoteDesktop"
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    proxy = lambda path, interface: Gio.DBusProxy.new_sync(bus, 0, None, name, path, interface)
    mouse = proxy(proxy("/org/gnome/Mutter/RemoteDesktop", name).CreateSession(), name + ".Session")
    mouse.Start()
    for by in ((0, 9999), (-9999, 0), (box.x + box.width / 2, 0), (0, -9999), (0, box.height / 2)):
        mouse.NotifyPointerMotionRelative("(dd)", *by)
        time.sleep(0.2)
    # The press ends every remote session, this one too.
    mouse.NotifyPointerButton("(ib)", 0x110, True)
    time.sleep(1)
    return True


def stop_plasma():
    """Plays the panel's tray, and chooses End in the menu of the portal's icon."""
    name = "org.kde.StatusNotifierWatcher"
    tray = f"""<node><interface name="{name}">
      <method name="RegisterStatusNotifierItem"><arg type="s" direction="in"/></method>
      <property name="ProtocolVersion" type="i" access="read"/>
      <property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
    </interface></node>"""
    values = {"ProtocolVersion": GLib.Variant("i", 0), "IsStatusNotifierHostRegistered": GLib.Variant("b", True)}
    icons = []
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    register = lambda *rest: (icons.append(rest[-2][0]), rest[-1].return_value(None))
    interface = Gio.DBusNodeInfo.new_for_xml(tray).interfaces[0]
    bus.register_object("/StatusNotifierWatcher", interface, register, lambda *rest: values[rest[-1]])
    Gio.bus_own_name_on_connection(bus, name, 0)
    while not icons:
        GLib.MainContext.default().iteration(True)
    menu = Gio.DBusProxy.new_sync(bus, 0, None, icons[0], "/MenuBar", "com.canonical.dbusmenu")
    _, (_, _, items) = menu.GetLayout("(iias)", 0, 1, [])
    end = next(number for number, properties, _ in items if properties.get("label", "").replace("_", "") == "End")
    menu.Event("(isvu)", end, "clicked", GLib.Variant("s", ""), 0)
    return True


def answer():
    nodes = nodes_of("portal")
    buttons = [node for node in nodes if node.get_role_name().endswith("button") and node.get_name() in BUTTONS]
    if not buttons:
        return False
    for node in nodes:
        states = node.get_state_set()
        is_on = states.contains(Atspi.StateType.CHECKED) or states.contains(Atspi.StateType.PRESSED)
        is_choice = node.get_role_name() in ("check box", "switch", "toggle button")
        if is_choice and not is_on and node.get_action_iface() and node.get_n_actions() > 0:
            node.do_action(0)
            time.sleep(0.3)
    buttons[0].do_action(0)
    return True


stop = stop_gnome if os.environ["XDG_CURRENT_DESKTOP"] == "GNOME" else stop_plasma
while not (stop if CHOICE == "stop" else answer)():
    time.sleep(0.3)
