"""Games are in the partitions from 0 up, and tournaments in those from -1 down."""

# On servers there is one director at work. Embedded, each run has a pair of partitions of its own.
DIRECTOR_PARTITION = -1


def holds_games(partition: int) -> bool:
    return partition >= 0


def partner_of(partition: int) -> int:
    """The other of an embedded run's pair: 0 goes with -1, 1 with -2, and so on."""
    return -1 - partition
