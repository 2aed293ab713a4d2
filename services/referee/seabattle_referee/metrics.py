"""What a referee tells Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

MOVES = Counter("seabattle_moves", "Accepted commands")
MESSAGES = Counter("seabattle_messages", "Messages taken from the queues")
TIMEOUTS = Counter("seabattle_timeouts", "Games lost on time")
RECOVERIES = Counter("seabattle_recoveries", "Times that a partition started again after a failure")
DEAD_LETTERS = Counter("seabattle_dead_letters", "Lines that made the referee throw")
FLOODS = Counter("seabattle_floods", "Times that a bot was cut off for flooding")
BATCH = Histogram("seabattle_batch_events", "Events in a commit", buckets=[4**n for n in range(8)])
QUEUE_LAG = Gauge(
    "seabattle_queue_lag_seconds", "How long the latest batch waited to be taken", ["partition"]
)
OPEN_GAMES = Gauge("seabattle_open_games", "Games in progress", ["partition"])
LEASES = Gauge("seabattle_referee_leases", "Partitions that this referee holds")
SERVED = Gauge(
    "seabattle_partition_served", "1 if this referee holds it, and has reached both servers", ["partition"]
)
NODES_LOST = Gauge("seabattle_broker_nodes_lost", "Nodes in the broker's URL that confirm nothing")
