"""Drops a file on a window, as a file manager does: drop_file.py WINDOW FILE."""

import ctypes
import sys
import time
from ctypes import byref, c_int, c_long, c_void_p
from pathlib import Path

CLIENT_MESSAGE, SELECTION_REQUEST, SELECTION_NOTIFY = 33, 30, 31
XDND_VERSION = 5

# An XEvent is 24 words, and every field used here begins a word.
Event = c_long * 24

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = c_void_p
display = c_void_p(x11.XOpenDisplay(None))


def call(name: str, *arguments: object) -> int:
    words = [c_long(one) if isinstance(one, int) else one for one in arguments]
    return int(getattr(x11, name)(display, *words))


def atom(name: str) -> int:
    return call("XInternAtom", name.encode(), c_int(0))


def send(window: int, kind: int, *fields: int) -> None:
    call("XSendEvent", window, c_int(0), 0, byref(Event(kind, 0, 0, 0, *fields)))
    call("XSync", c_int(0))


def receive(kind: int) -> list[int]:
    event = Event()
    deadline = time.monotonic() + 30
    while not call("XCheckTypedEvent", kind, byref(event)):
        if time.monotonic() > deadline:
            sys.exit("the window did not take the file")
        time.sleep(0.02)
    return list(event)


def drop(target: int, path: Path) -> None:
    root = call("XDefaultRootWindow")
    source = call("XCreateSimpleWindow", root, 0, 0, 1, 1, 0, 0, 0)
    call("XSetSelectionOwner", atom("XdndSelection"), source, 0)
    for message, data in [
        ("XdndEnter", [XDND_VERSION << 24, atom("text/uri-list")]),
        ("XdndPosition", [0, 100 << 16 | 100, 0, atom("XdndActionCopy")]),
        ("XdndDrop", []),
    ]:
        send(target, CLIENT_MESSAGE, target, atom(message), 32, source, *data)

    requestor, selection, kind, place, when = receive(SELECTION_REQUEST)[5:10]
    uri = f"{path.resolve().as_uri()}\r\n".encode()
    call("XChangeProperty", requestor, place, kind, 8, 0, uri, len(uri))
    send(requestor, SELECTION_NOTIFY, requestor, selection, kind, place, when)
    while receive(CLIENT_MESSAGE)[5] != atom("XdndFinished"):
        pass


drop(int(sys.argv[1]), Path(sys.argv[2]))
