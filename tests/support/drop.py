"""Drops a file on a window by the XDND protocol, as a file manager does: drop.py WINDOW FILE."""

import sys
from pathlib import Path

from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage, SelectionNotify

XDND_VERSION = 5


def drop(window_id, path):
    display = Display()
    atom = display.intern_atom
    source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = display.create_resource_object("window", window_id)

    def tell(message, *words):
        data = [source.id, *words, 0, 0, 0, 0][:5]
        target.send_event(ClientMessage(window=target, client_type=atom(message), data=(32, data)))

    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    tell("XdndEnter", XDND_VERSION << 24, atom("text/uri-list"))
    tell("XdndDrop")
    while (request := display.next_event()).type != X.SelectionRequest:
        pass
    target.change_property(request.property, request.target, 8, f"{path.resolve().as_uri()}\r\n".encode())
    names = ("time", "requestor", "selection", "target", "property")
    target.send_event(SelectionNotify(**{name: getattr(request, name) for name in names}))
    while display.next_event().type != X.ClientMessage:  # XdndFinished
        pass


if __name__ == "__main__":
    drop(int(sys.argv[1]), Path(sys.argv[2]))
