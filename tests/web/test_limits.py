"""Slow searches, a full waiting line, and starting and stopping."""

import asyncio
import os
import shutil
import signal
import socket
import time
from select import select

import psutil
import pytest

from tests.batch.command import assert_refused, deals
from tests.web.serving import answer_of, serving
from toolkit.engine.jit.cache import cache_folder
from toolkit.web.server import limits
from toolkit.web.server.lanes import Kind, Lanes, OverrunError
from toolkit.web.server.tasks import load_searches

pytestmark = pytest.mark.slow

# Millions of states for its verdict, and more than the limit allows for a proof.
SLOW = {"deal": 94717719}
ENDLESS = SLOW | {"effort": "optimal"}


def answered(connections, wait=0):
    ready = select([each.sock for each in connections], [], [], wait)[0]
    return [each for each in connections if each.sock in ready]


def processes_of(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def workers_of(server):
    return [each for each in processes_of(server) if each.ppid() != server.process.pid]


def test_slow_searches_hold_up_no_other_request(server):
    slow = [server.send(f"/api/{name}", SLOW) for name in ("verdict", "hint") * 3]
    assert server.ask("/").status == 200
    assert server.api("position", **SLOW)["moves"]
    assert server.api("verdict", deal=1) == {"status": "solved"}
    assert server.api("hint", deal=1)["move"]
    assert not answered(slow)
    for connection in slow:
        connection.close()


def test_a_full_line_refuses_and_clients_that_leave_free_it(server):
    waiting = [server.send("/api/solve", ENDLESS) for _ in range(limits.MAX_SLOW_WAITING + 2)]
    refusal = answer_of(answered(waiting, 60)[0])
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "5")
    assert server.api("verdict", deal=1) == {"status": "solved"}
    for connection in waiting:
        connection.close()
    server.api("games")  # by now the server has seen them go
    assert server.api("solve", deal=11, game="bakers", effort="optimal")["optimal"]


def test_slow_requests_are_answered_in_turn_and_an_endless_one_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "ORDINARY_CPU_SECONDS", 0.02)
    counts = range(10**7, 10**7 + 3)

    async def ask():
        lanes = Lanes(jobs=2, max_memory=600)
        sums = await asyncio.gather(*(lanes.run(Kind.SEARCH, sum, range(n)) for n in counts))
        assert sums == [n * (n - 1) // 2 for n in counts]
        monkeypatch.setattr(limits, "SLOW_CPU_SECONDS", 0.1)
        with pytest.raises(OverrunError):
            await lanes.run(Kind.SEARCH, sum, range(10**15))
        assert await lanes.run(Kind.SEARCH, sum, range(3)) == 3

    asyncio.run(ask())


def test_dead_workers_are_replaced_and_ctrl_c_stops_a_search():
    with serving() as server:
        workers = workers_of(server)
        for worker in workers:
            worker.kill()
        psutil.wait_procs(workers)
        assert server.api("verdict", deal=1) == {"status": "solved"}

        slow = server.send("/api/solve", ENDLESS)
        stalled = server.send("/api/solve", b"{", {"Content-Length": "100"})
        server.api("position", deal=1)
        processes = processes_of(server)
        server.process.send_signal(signal.SIGINT)
        assert answer_of(slow).json == {"error": "the server is stopping"}
        assert server.process.wait() == 130
        stalled.close()
        assert server.process.stderr.read().count("\n") <= 2
        deadline = time.monotonic() + 60
        while any(map(is_alive, processes)):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_no_worker_keeps_the_compilers_memory_after_a_first_start(tmp_path):
    load_searches()
    copy = shutil.copytree(cache_folder(), tmp_path / cache_folder().name)
    for code in copy.glob("set_up*.code"):  # one of the solver's, and one of par's
        code.unlink()
    with serving(env=os.environ | {"DEALS_CACHE": str(tmp_path)}) as server:
        assert server.api("verdict", deal=1) == {"status": "solved"}
        assert list(copy.glob("set_up-*.code"))
        files = [each.path for worker in workers_of(server) for each in worker.memory_maps()]
        assert any("numpy" in file for file in files)
        assert not any("/numba/" in file for file in files)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_port_in_use_and_bad_options_get_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(deals("serve", "--port", taken.getsockname()[1]), 1, "already in use")
    assert_refused(deals("serve", "--allow-origin", "cards.example"), 2, "https://")
    assert_refused(deals("serve", "--store", tmp_path / "typo"), 2, "typo")
