"""Prints the labels that the programs on this desktop say they show, with their boxes, as JSON."""
import json
import sys

import gi

gi.require_version('Atspi', '2.0')
from gi.repository import Atspi

ROLES = {'label', 'push button', 'toggle button', 'check box', 'radio button', 'menu', 'menu item', 'page tab',
         'table cell', 'list item', 'table column header'}
SCALE = int(sys.argv[1])


def children(node):
    return [node.get_child_at_index(at) for at in range(node.get_child_count())]


def labels(node, view):
    """A control's own name counts only if nothing in it has one, and if there is room for it: icons have names too."""
    if not node or not node.get_state_set().contains(Atspi.StateType.SHOWING):
        return []
    box = node.get_extents(Atspi.CoordType.SCREEN)
    role, name = node.get_role_name(), (node.get_name() or '').strip()
    if role in ('frame', 'dialog', 'file chooser', 'scroll pane'):
        view = box
    inner = [label for child in children(node) for label in labels(child, view or box)]
    view = view or box
    inside = (view.x <= box.x and box.x + box.width <= view.x + view.width
              and view.y <= box.y and box.y + box.height <= view.y + view.height)
    fits = box.width >= 6 * len(name) + (12 if 'button' in role and len(name) > 3 else 0)
    if inner or role not in ROLES or not name or '\n' in name or not inside or not fits:
        return inner
    return [{'text': name, 'rect': {side: getattr(box, side) * SCALE for side in ('x', 'y', 'width', 'height')}}]


windows = [window for program in children(Atspi.get_desktop(0)) for window in children(program)]
print(json.dumps([label for window in windows for label in labels(window, None)]))
