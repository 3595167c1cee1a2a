"""The sizes of batches, with a worker whose items are the seconds that they claim to take."""

from toolkit.batch.workers.driver import Done, drive


class Pretender:
    batch_seconds = 0.3
    attempts = 1

    def __init__(self):
        self.running = []

    def has_room(self):
        return not self.running

    def submit(self, batch):
        self.running.append(batch)

    def collect(self, timeout):
        batch = self.running.pop()
        return [(batch, Done(None, sum(batch.items)))]


def batches_of(seconds):
    return [batch.items for ended in drive([(len, seconds)], Pretender()) for batch, _ in ended]


def test_quick_items_soon_fill_their_batches():
    sizes = [len(batch) for batch in batches_of([2**-10] * 2000)]
    assert sizes[:7] == [1, 4, 16, 64, 256, 307, 307]


def test_one_slow_start_is_forgotten():
    sizes = [len(batch) for batch in batches_of([10] + [2**-10] * 100_000)]
    assert sizes[-2] > 290
    assert len(sizes) < 600


def test_quick_items_among_slow_ones_go_singly():
    batches = batches_of(([4] + [0.02] * 15) * 20)
    assert {len(batch) for batch in batches} == {1}


def test_slow_items_go_alone_so_that_no_batch_is_taken_back():
    assert {len(batch) for batch in batches_of([0.1] * 50)} == {1}
    assert len(batches_of([0.02] * 50)[3]) > 10
