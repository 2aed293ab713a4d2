#!/bin/sh
# What the guest runs once it has booted: the tests in units.py or containers.py.
exec > /dev/ttyS0 2>&1
export HOME=/root LANG=C.UTF-8
cd /opt/source || exit
/opt/seabattle/bin/pytest --noconftest --verbose --color=no --tb=short --durations=0 --durations-min=20 \
    "tests/vm/guest/$1.py" && echo "The guest's tests have passed."
