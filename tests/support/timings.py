"""Settings for a test that waits a lease or a grace out. Others keep the defaults, which bear more load."""

from seabattle_service.timings import BOT_OVERTIME, LEASE, SERVICE_WAIT

SHORT_LEASE = {LEASE.variable: str(LEASE.least_ms)}
SHORT_OVERTIME = {BOT_OVERTIME.variable: "100"}
SHORT_SERVICE_WAIT = {SERVICE_WAIT.variable: str(SERVICE_WAIT.least_ms)}
