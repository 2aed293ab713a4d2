"""Games are in the partitions from 0 up, and tournaments in those from -1 down.

Several embedded commands may share one file, and a partition has one writer. So each run takes a pair of
partitions in which nothing is unfinished. Only `resume` and the organiser's actions adopt another's pair.
"""

# On servers there is one director at work. Embedded, each run has a pair of partitions of its own.
DIRECTOR_PARTITION = -1
# An embedded `serve all` keeps this partition for games, and its partner, across restarts. No run takes them.
SERVED_PARTITION = 1_000_000
# Contests' streams are here. It has no lease, since each contest's lock keeps its writers apart.
CONTEST_PARTITION = -3_000_000
# Requests for brokers' users wait under this number, which is no partition's.
USER_REQUESTS = -2_000_000


def holds_games(partition: int) -> bool:
    return partition >= 0


def partner_of(partition: int) -> int:
    """Give the other of an embedded run's pair: 0 goes with -1, 1 with -2, and so on."""
    return -1 - partition
