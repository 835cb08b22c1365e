"""Holds an interpreter just before it opens its script, and forks it for each run.

This is loaded as `sitecustomize`. A forked process returns from the import, and the interpreter
then runs the script as it always does, so no frame or name of this file is in the program's sight.
`sandbox/helper/fork_server.rs` is the other end of the socket.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

CONTROL_FD = 3
LONGEST_MESSAGE = 1 << 16
MANY_OBJECTS = 20000


class ShadowGuard:
    """Gives up if an import would have found one of the submission's files."""

    def __init__(self, folder: str) -> None:
        self.names = {name.partition(".")[0] for name in os.listdir(folder)}

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.names:
            os._exit(1)


class QuickExit:
    """Skips the interpreter's teardown where nothing could tell.

    Freeing every object copies every page, which costs more than all the rest of a short run.
    """

    def __init__(self) -> None:
        import atexit
        import gc
        from _weakref import ref
        from io import BufferedReader, FileIO, TextIOWrapper

        self.gc, self.ref, self.files = gc, ref, (BufferedReader, FileIO, TextIOWrapper)
        self.main = vars(sys.modules["__main__"])
        atexit.register(self.leave)

    def state(self) -> object:
        _, middle, old = self.gc.get_stats()
        return middle, old, self.gc.get_freeze_count(), len(sys.modules), sys.stdout, sys.stderr

    def note_state(self) -> None:
        self.gc.collect(1)
        self.before = self.state()

    def acts_when_freed(self, thing: object) -> bool:
        if isinstance(thing, self.ref):
            return thing.__callback__ is not None
        if type(thing) in self.files and isinstance(thing, self.files):
            return not thing.closed and thing.writable()
        return hasattr(type(thing), "__del__")

    def leave(self) -> None:
        # The interpreter takes `__file__` away once the script is over, unless that raised SystemExit.
        if "__file__" in self.main or "__name__" not in self.main or hasattr(sys, "last_value"):
            return
        try:
            if self.state() != self.before or self.gc.get_count()[0] > MANY_OBJECTS:
                return
            # With no older generation collected, these are all that the run has made and still holds.
            if any(map(self.acts_when_freed, self.gc.get_objects(0) + self.gc.get_objects(1))):
                return
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:
            return
        os._exit(0)


def take_out_modules(kept: "set[str]") -> "dict[str, ModuleType]":
    return {name: sys.modules.pop(name) for name in set(sys.modules) - kept}


def preload(folder: str) -> None:
    guard = ShadowGuard(folder)
    sys.meta_path.insert(0, guard)
    for name in os.environ.pop("CAIRN_PRELOAD").split():
        __import__(name)
    sys.meta_path.remove(guard)


def serve() -> None:
    """Returns only in a forked process."""
    # Before this came in, `random` kept its state across a fork.
    if not hasattr(os, "register_at_fork"):
        os._exit(1)
    script = sys.argv[0]
    known = set(sys.modules)
    import _socket

    # The versions whose way of ending a script and of collecting garbage is known.
    is_known = sys.implementation.name == "cpython" and (3, 10) <= sys.version_info < (3, 14)
    quick_exit = QuickExit() if is_known else None
    take_out_modules(known)

    preload(os.path.dirname(script))
    if sys.implementation.name == "cpython":
        # What it would find out in every run: the script is not a zip.
        sys.path_importer_cache[script] = None
    # `random` seeds itself again after a fork.
    numpy_random = sys.modules.get("numpy.random")
    original_argv = getattr(sys, "orig_argv", [])
    fixed_words = len(original_argv)

    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, CONTROL_FD)
    room_for_streams = _socket.CMSG_SPACE(3 * 4)
    known = set(sys.modules)
    # `wait4` imports these whenever they are missing, so only a run can be rid of them.
    __import__("_pypy_wait" if sys.implementation.name == "pypy" else "resource")
    waiting_modules = take_out_modules(known)
    # Freeing it in each run would touch a page for every name.
    del known
    if quick_exit:
        quick_exit.note_state()
    sys.modules.update(waiting_modules)
    control.send(b"ready")
    while True:
        message, rights, _, _ = control.recvmsg(LONGEST_MESSAGE, room_for_streams)
        if not message:
            os._exit(0)
        for stream, fd in enumerate(memoryview(rights[0][2]).cast("i")):
            os.dup2(fd, stream)
            os.close(fd)
        sys.argv[1:] = original_argv[fixed_words:] = [os.fsdecode(word) for word in message.split(b"\0")[1:]]
        pid = os.fork()
        if pid == 0:
            break
        _, status, usage = os.wait4(pid, 0)
        try:
            # A run can make a sibling of itself, which must not live to see the next.
            os.waitpid(-1, os.WNOHANG)
            os._exit(1)
        except ChildProcessError:
            control.send(b"%d %d %d" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))
    control.close()
    for name in waiting_modules:
        del sys.modules[name]
    if numpy_random:
        numpy_random.seed()


def step_aside() -> bool:
    """Undoes what loaded this file. Says whether the installation has a `sitecustomize` of its own."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    del sys.path_importer_cache[folder], sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        return False
    return True


try:
    is_replaced = step_aside()
    serve()
except BaseException:
    # `site` would report the error and go on to run the script.
    os._exit(1)
if not is_replaced:
    raise ImportError(name=__name__)
