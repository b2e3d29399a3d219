"""Locks that a fork waits for, so that its child finds none held and no scene half changed."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref

_locks: weakref.WeakSet[threading.RLock] = weakref.WeakSet()
_registry = threading.RLock()
_held = contextlib.ExitStack()


def new_lock() -> threading.RLock:
    lock = threading.RLock()
    with _registry:
        _locks.add(lock)
    return lock


def _hold_all() -> None:
    _registry.acquire()
    for lock in list(_locks):
        _held.enter_context(lock)


def _release_all() -> None:
    _held.close()
    _registry.release()


os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
