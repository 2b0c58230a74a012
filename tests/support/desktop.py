"""The test display: its window manager, its tools, and waiting for it."""

import contextlib
import os
import shlex
import struct
import subprocess
import time

import numpy as np
import pytest
from support.program import DEADLINE_S
from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage


def wait_for(condition, what):
    """The first true result of `condition`."""
    deadline = time.monotonic() + DEADLINE_S / 3
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def tool(*words, check=True):
    command = [str(word) for word in words]
    return subprocess.run(command, stdout=subprocess.PIPE, timeout=DEADLINE_S, check=check).stdout


def ping(window_id):
    """Returns once the window's program has read every event that was sent before."""
    with contextlib.closing(Display()) as display:
        display.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        protocols, question = (display.intern_atom(name) for name in ("WM_PROTOCOLS", "_NET_WM_PING"))
        window = display.create_resource_object("window", window_id)
        window.send_event(
            ClientMessage(window=window, client_type=protocols, data=(32, [question, 0, window_id, 0, 0]))
        )
        display.sync()

        def is_answered():
            events = [display.next_event() for _ in range(display.pending_events())]
            return any(event.type == X.ClientMessage and event.client_type == protocols for event in events)

        wait_for(is_answered, "the window to answer")


def ask_to_close(window_id):
    """As the button in its title bar does."""
    with contextlib.closing(Display()) as display:
        protocols, request = (display.intern_atom(name) for name in ("WM_PROTOCOLS", "WM_DELETE_WINDOW"))
        window = display.create_resource_object("window", window_id)
        window.send_event(
            ClientMessage(window=window, client_type=protocols, data=(32, [request, 0, 0, 0, 0]))
        )
        display.sync()


def clipboard():
    """The text that another program would paste."""
    with contextlib.closing(Display()) as display:
        names = ("CLIPBOARD", "UTF8_STRING", "PASTED")
        selection, kind, target = (display.intern_atom(name) for name in names)
        window = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        window.convert_selection(selection, kind, target, X.CurrentTime)
        display.sync()
        wait_for(display.pending_events, "the clipboard")
        pasted = window.get_full_property(target, X.AnyPropertyType)
        return pasted.value.decode() if pasted else ""


def park_pointer():
    """Far from any window, as over a picture it has that pixel read back."""
    tool("xdotool", "mousemove", 9999, 9999)


@contextlib.contextmanager
def window_manager(folder):
    # The tests move the pointer and change the root window, so they keep off a desktop that is in use.
    if "DISPLAY" not in os.environ or b"window id" in tool("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"):
        pytest.fail("these tests need a bare display: run them with ./dev test", pytrace=False)
    own_settings = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
    # With its usual mouse bindings it holds each click back for a while.
    (folder / "rc.xml").write_text(
        '<openbox_config xmlns="http://openbox.org/3.4/rc"><mouse/></openbox_config>'
    )
    ready = shlex.join(["touch", str(folder / "ready")])
    command = ["openbox", "--sm-disable", "--config-file", folder / "rc.xml", "--startup", ready]
    with subprocess.Popen(command, env=own_settings) as process:
        try:
            wait_for((folder / "ready").exists, "openbox")
            park_pointer()
            yield
        finally:
            process.kill()
    tool("xprop", "-root", "-remove", "_NET_SUPPORTING_WM_CHECK")


@contextlib.contextmanager
def dots_per_inch(dpi):
    tool("xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", f"Xft.dpi: {dpi}")
    try:
        yield
    finally:
        tool("xprop", "-root", "-remove", "RESOURCE_MANAGER")


def capture(window_id):
    """A window's RGB pixels as the X server has them, or None while it is changing size or hidden."""
    dump = tool("xwd", "-silent", "-nobdrs", "-id", window_id, check=False)
    if not dump:
        return None
    header = struct.unpack_from(">25I", dump)
    (width, height), (bits, pitch) = header[4:6], header[11:13]
    rows = np.frombuffer(dump, np.uint8, offset=len(dump) - height * pitch).reshape(height, pitch)
    return rows[:, : width * bits // 8].reshape(height, width, bits // 8)[..., 2::-1]
